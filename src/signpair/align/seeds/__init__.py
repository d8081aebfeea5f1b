"""The seeded search, which chooses the pairs that are worth an exact alignment.

`text` and `profile` lay out the proteins and the queries' scores. `index` finds the seeds that two
proteins share, `windows` scores each match without gaps, `bands` scores the pairs that pass with
gaps, and `candidates` keeps each query's best. Every score depends on its two proteins alone.
docs/method.md gives the reasons for the constants.
"""

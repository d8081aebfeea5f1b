"""The model of `categories: all`: one set of weights for each aspect serves all its terms.

A linear head guesses each term from the protein alone, the search's hits vote to move that guess,
a combiner weighs the votes, and the hierarchy makes the result consistent.
"""

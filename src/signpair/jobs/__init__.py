"""What the workflow needs and Snakemake lacks: digests, the plan, resources and publishing.

Snakemake imports `paths`, `resources` and `publishing` each time it reads the workflow, on every
node. So those modules, and all that they import, must load without NumPy.
"""

"""This package reads users' files, checks them, and returns plain values.

`dataset.py` reads a whole dataset, and `sequences/fasta.py` reads queries.
"""

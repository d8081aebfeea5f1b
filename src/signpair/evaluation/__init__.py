"""Splits, the protocol, measures and tests of significance."""

FINAL = 0  # the number of the "repeat" that trains the saved model on every labelled protein

"""Splits, the protocol, measures and tests of significance."""

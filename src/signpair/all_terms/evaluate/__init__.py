"""Tests a model of all terms on held-out proteins, and writes the tables."""

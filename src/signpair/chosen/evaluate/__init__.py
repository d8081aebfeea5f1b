"""Tests the methods of chosen categories on held-out proteins, and writes the tables."""

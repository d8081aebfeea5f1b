"""Benchmarks, which README.md in this folder describes."""

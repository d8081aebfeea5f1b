"""Data, measurements and workflow runs that several benchmarks use."""

"""The report of a dataset with chosen categories."""

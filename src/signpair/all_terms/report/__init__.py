"""The report of a dataset with `categories: all`."""

"""The page that `annotate` writes for each genome."""

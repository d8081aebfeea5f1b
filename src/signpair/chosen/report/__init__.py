"""The page for chosen categories: their calls, and then the paper's comparison of methods."""

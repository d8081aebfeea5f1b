"""A protein's product name and gene symbol, from a vote of its hits. Start from `namer.py`."""

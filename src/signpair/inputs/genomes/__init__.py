"""The readers of genomes, starting from `read.py`."""

"""Alignment and its statistics. Nothing here sees a label."""

MATRICES = ("BLOSUM45", "BLOSUM50", "BLOSUM62", "BLOSUM80", "BLOSUM90", "PAM30", "PAM70", "PAM250")
MAX_GAP_COST = 63  # the 8-bit kernels need the two costs together to stay under 128
# The engine that each name stands for. Earlier configs and models name `scan`, which is gone.
SEARCH_ENGINES = {"seeds": "seeds", "diamond": "diamond", "scan": "seeds"}
MAX_HITS = 10_000

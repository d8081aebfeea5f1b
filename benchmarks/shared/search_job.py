"""Search one FASTA file against another, in a process whose time a benchmark can take."""

import sys
from pathlib import Path

import numpy as np

from benchmarks.shared.sequences import read_proteins
from signpair.align.scoring import Scoring
from signpair.align.search import best_hits

if __name__ == "__main__":
    queries, reference = (read_proteins(Path(name)) for name in sys.argv[1:3])
    hits = best_hits(queries, reference, Scoring(), 200)
    np.save(sys.argv[3], hits.columns)

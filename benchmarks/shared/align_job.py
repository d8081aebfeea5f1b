"""Align all pairs of a FASTA file in a process of its own, which imports nothing else.

The arguments are the file, with each sequence on one line, the engine and the output's path.
"""

import sys
from pathlib import Path

import numpy as np

from signpair.align.blocks import align_block
from signpair.align.scoring import Scoring

if __name__ == "__main__":
    fasta, engine, output = sys.argv[1:]
    sequences = Path(fasta).read_text().split()[1::2]
    np.save(output, align_block(sequences, 0, len(sequences), Scoring(), engine))

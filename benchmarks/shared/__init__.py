"""Data, measurements and workflow runs that several benchmarks use."""

from pathlib import Path

ROOT = Path(__file__).parents[2]
YEAST_PROTEINS = ROOT / "resources/yeast/proteins.fasta.gz"

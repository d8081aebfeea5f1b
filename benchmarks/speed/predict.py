"""`signpair predict` against another version of it, on one core, with start-up included.

Both read the same model, which the other version must have saved.
"""

import argparse
import sys
import tempfile
from itertools import islice
from pathlib import Path

from Bio import SeqIO

from benchmarks.shared.measure import markdown_table
from benchmarks.shared.processor import cpu_seconds, processor_name

COMMAND = "import sys; from signpair.cli import main; sys.exit(main())"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("other", type=Path, help="the other version's src/")
    parser.add_argument("model", type=Path)
    parser.add_argument("fasta", type=Path, help="such as the E. coli proteome")
    given, rows = parser.parse_args(), []
    versions = {"PYTHONPATH": str(given.other)}, {}
    with tempfile.TemporaryDirectory() as folder:
        fasta = Path(folder, "queries.fasta")
        for count in (1, 300):
            SeqIO.write(islice(SeqIO.parse(given.fasta, "fasta"), count), fasta, "fasta")
            command = sys.executable, "-c", COMMAND, "predict", given.model, fasta
            runs = [[cpu_seconds(*command, settings=each) for each in versions] for _ in range(2)]
            other, ours = map(min, zip(*runs, strict=True))  # the first run may compile
            rows.append((count, other, ours, other / ours))
    print(f"On {processor_name()}.\n")
    print(markdown_table(["Proteins", "The other, seconds", "This, seconds", "Speed-up"], rows))


if __name__ == "__main__":
    main()

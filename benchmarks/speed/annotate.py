"""The cost of `annotate` with all its files, beside `predict` on the same proteins.

It also annotates many copies of the genome in one call, to show that memory does not grow.
"""

import argparse
import tempfile
from pathlib import Path

from benchmarks.shared.commands import signpair
from benchmarks.shared.measure import markdown_table
from signpair.inputs.genomes.file_names import genome_name


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model", type=Path)
    parser.add_argument("genome", type=Path)
    parser.add_argument("--taxon", required=True)
    parser.add_argument("--copies", type=int, default=50, help="0 leaves that part out")
    arguments = parser.parse_args()
    model, genome, taxon = arguments.model, arguments.genome, ["--taxon", arguments.taxon]
    with tempfile.TemporaryDirectory() as scratch:
        results, copies = Path(scratch, "results"), Path(scratch, "copies")
        costs = {"annotate": signpair("annotate", model, genome, *taxon, "-o", results)}
        proteins = results / f"{genome_name(genome)}.faa"
        costs["predict"] = signpair("predict", model, proteins, *taxon, "-o", results / "rows")
        if arguments.copies:
            copies.mkdir()
            for number in range(arguments.copies):
                (copies / f"{number}_{genome.name}").symlink_to(genome.resolve())
            label = f"annotate, {arguments.copies} genomes"
            costs[label] = signpair("annotate", model, copies, *taxon, "-o", results)
    rows = (
        (label, cost.seconds, cost.seconds / costs["predict"].seconds, cost.peak_gb)
        for label, cost in costs.items()
    )
    print(markdown_table(["", "CPU seconds", "Times predict's", "Peak memory, GB"], rows))


if __name__ == "__main__":
    main()

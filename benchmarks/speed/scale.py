"""Time and peak memory of each stage, up to ten times the proteins of yeast.

The proteins are made-up families of 16 residues, so that the number of pairs sets the cost. Four in
five are labelled, as in yeast. One category is fitted on one split, with two folds and one lambda.
"""

import shutil

import numpy as np

from benchmarks.shared.measure import print_frame
from benchmarks.shared.runs import run_parser, run_workflow
from benchmarks.shared.work_files import job_costs

RESIDUES = np.array(list("ACDEFGHIKLMNPQRSTVWY"))
LENGTH, FAMILY = 16, 10


def write_inputs(folder, count: int) -> dict:
    random = np.random.default_rng(0)
    ancestors = random.choice(RESIDUES, (count // FAMILY, LENGTH)).repeat(FAMILY, axis=0)
    mutated = random.random(ancestors.shape) < 0.2
    proteins = np.where(mutated, random.choice(RESIDUES, ancestors.shape), ancestors)
    folder.mkdir(parents=True, exist_ok=True)
    with (folder / "p.fasta").open("w") as fasta, (folder / "labels.tsv").open("w") as labels:
        for i, protein in enumerate(proteins):
            print(f">P{i}\n{''.join(protein)}", file=fasta)
            if i % 5:
                print(f"P{i}\tclass {i // FAMILY % 5}", file=labels)
    files = {"sequences": "p.fasta", "annotations": "labels.tsv"}
    return {"name": "scale", "categories": ["class 0"]} | files


def main() -> None:
    parser = run_parser(__doc__)
    parser.add_argument("--sizes", type=int, nargs="+", default=[6_000, 15_000, 30_000, 60_000])
    args = parser.parse_args()
    for count in args.sizes:
        config = {
            "datasets": [write_inputs(args.work, count)],
            "features": ["cosine"],
            "methods": ["sign_constrained"],
            "evaluation": {"repeats": 1, "folds": 2, "lambda_n": [1]},
        }
        results = run_workflow(args, config)
        print(f"{count:,} proteins", flush=True)
        print_frame(job_costs(results))
        shutil.rmtree(results.parent)  # the largest takes 17 GB


if __name__ == "__main__":
    main()

"""Time and peak memory of a workflow on made-up proteins with a large network in STRING's format.

A fifth of the edges join proteins of one class, and the sequences say nothing.
"""

import resource

import numpy as np
import pandas as pd

from benchmarks.shared.measure import print_frame
from benchmarks.shared.runs import read_table, run_parser, run_workflow
from benchmarks.shared.work_files import job_costs

CLASSES = 10


def write_files(folder, proteins: int, edges: int) -> None:
    random, ids = np.random.default_rng(0), np.array([f"P{n}" for n in range(proteins)])
    letters = random.choice(list("ACDEFGHIKLMNPQRSTVWY"), (proteins, 50))
    records = (f">{name}\n{''.join(row)}\n" for name, row in zip(ids, letters, strict=True))
    (folder / "proteins.fasta").write_text("".join(records))
    labels = (f"{name}\tclass {n % CLASSES}\n" for n, name in enumerate(ids) if n % 99)
    (folder / "labels.tsv").write_text("".join(labels))
    first, second = random.integers(proteins, size=(2, edges))
    alike = random.random(edges) < 1 / (CLASSES - 1)
    second[alike] += first[alike] % CLASSES - second[alike] % CLASSES
    names = [f"9606.{name}" for name in ids]
    ends = (pd.Categorical.from_codes(side % proteins, names) for side in (first, second))
    table = pd.DataFrame(dict(zip(["protein1", "protein2"], ends, strict=True)))
    table["combined_score"] = random.integers(150, 1000, edges)
    table.to_csv(folder / "links.txt", sep=" ", index=False)


def main() -> None:
    parser = run_parser(__doc__)
    parser.add_argument("--proteins", type=int, default=20_000)
    parser.add_argument("--edges", type=int, default=10_000_000)
    parser.add_argument(
        "--all-terms", action="store_true", help="learn all terms, with the search too"
    )
    args = parser.parse_args()
    args.work.mkdir(parents=True, exist_ok=True)
    if not (args.work / "links.txt").exists():
        write_files(args.work, args.proteins, args.edges)
    dataset = {"name": "scale", "sequences": "proteins.fasta", "annotations": "labels.tsv"}
    dataset["sources"] = [{"name": "string", "network": "links.txt"}]
    if args.all_terms:
        dataset["sources"].append("search")
        dataset["categories"] = "all"
    results = run_workflow(args, {"datasets": [dataset], "evaluation": {"repeats": 1}}, "all")
    print_frame(job_costs(results))
    peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss  # Snakemake's samples miss peaks
    print(f"The largest process took {peak / 1e6:.2f} GB\n")
    print_frame(read_table(results, "networks").set_index("annotations"))


if __name__ == "__main__":
    main()

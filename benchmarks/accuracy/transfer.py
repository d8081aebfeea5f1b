"""A yeast run's model on the E. coli proteome, beside the labels of DIAMOND's top hit.

The truth is UniProt's GO terms, electronic ones included, for the proteins that have a process.
"""

import argparse
import subprocess
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.shared import ROOT, proteomes
from benchmarks.shared.measure import print_frame
from benchmarks.shared.sequences import write_fasta
from signpair import load_model
from signpair.evaluation.measures import reliability

DIAMOND = (
    "diamond makedb --in reference -d db && "
    "diamond blastp -q queries -d db --more-sensitive -k 1 -e 0.001 -f 6 qseqid sseqid -o hits"
)


def top_hits(queries: list[str], reference: list[str]) -> np.ndarray:
    """Return the positions of each query and its top hit, with shape (n_hits, 2)."""
    with tempfile.TemporaryDirectory() as folder:
        write_fasta(queries, Path(folder, "queries"))
        write_fasta(reference, Path(folder, "reference"))
        subprocess.run(DIAMOND, shell=True, cwd=folder, check=True, capture_output=True)
        return np.loadtxt(Path(folder, "hits"), int)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("results", type=Path, help="such as results/yeast")
    parser.add_argument("data", type=Path, help="see proteomes.py")
    args = parser.parse_args()
    model = load_model(args.results / "model.signpair")
    keys, dataset = [term.key for term in model.labels.terms], proteomes.ecoli(args.data)
    dataset |= {"categories": keys, "ontology": str(ROOT / dataset["ontology"])}
    proteins, labels = proteomes.read_labelled(dataset, min_positives=1)
    proteins, truth = proteins.take(labels.labelled()), labels.positive[labels.labelled()].toarray()
    rows = model.predict(dict(zip(proteins.ids, proteins.sequences, strict=True)))
    ours, copied = rows.call.to_numpy().reshape(truth.shape), np.zeros_like(truth)
    queries, hits = top_hits(proteins.sequences, model.reference.sequences).T
    copied[queries] = model.labels.positive[hits].toarray()
    methods = {
        "signpair": ours,
        "signpair, with a best_hit": ours & (rows.best_hit != "").to_numpy().reshape(truth.shape),
        "DIAMOND's top hit": copied,
    }
    table = {
        name: {
            "calls": calls.sum(),
            "precision": truth[calls].mean(),
            "recall": calls[truth].mean(),
        }
        for name, calls in methods.items()
    }
    print(f"{len(proteins):,} proteins\n")
    print_frame(pd.DataFrame(table).T)
    counts, *sums = reliability(truth.ravel(), rows.probability.to_numpy())
    columns = {"predictions": counts, "probability": sums[0] / counts, "observed": sums[1] / counts}
    print_frame(pd.DataFrame(columns))


if __name__ == "__main__":
    main()

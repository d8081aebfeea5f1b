"""Tables 1 and 3 of Kundu et al. (2010): repaired and learnt kernels, on indefinite similarities.

  uci    five UCI sets, as a Gaussian kernel plus symmetric noise
  scop   eight superfamilies of scop/astral.fa, by three measures (needs Debian's ncbi-blast+)

Each cell is the accuracy and F-score in percent, over five splits with balanced classes. C and rho
are chosen by five-fold cross-validation on the training items. The noise is the mean of two normal
draws with a standard deviation of 0.1.
"""

import argparse
import subprocess
import tempfile
from pathlib import Path

import numpy as np
import sklearn
from Bio import SeqIO
from sklearn.metrics import accuracy_score, f1_score
from sklearn.metrics.pairwise import rbf_kernel
from sklearn.model_selection import GridSearchCV
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

from benchmarks.shared import datasets
from benchmarks.shared.measure import markdown_table
from signpair import KernelLearningSVC, RepairedKernelSVC, smith_waterman
from signpair.align.engines import choose_engine
from signpair.align.scores import normalized, score_rows
from signpair.align.scoring import Scoring
from signpair.inputs.log import InputLog
from signpair.inputs.matrices.hits import hit_rows
from signpair.inputs.text.file import InputFile

SPLITS, NOISE = 5, 0.1
UCI_PER_CLASS, SCOP_PER_CLASS = 48, 30  # to train on, and as many to test on
UCI = [datasets.sonar, datasets.liver, datasets.ionosphere, datasets.diabetes, datasets.heart]
SUPERFAMILIES = ["a.4.1", "b.1.18", "b.29.1", "b.40.4", "c.1.8", "c.3.1", "c.47.1", "c.67.1"]
C_GRID = {"C": [0.1, 1, 10]}
RHO = {"absolute": [0.01, 0.1, 1], "frobenius": [1, 10, 100], "squared": [0.1, 1, 10]}
PSI_BLAST = [
    "makeblastdb -in p.fasta -dbtype prot -out db",
    "psiblast -query p.fasta -db db -num_iterations 3 -outfmt 6 -out hits",
]


def learner(method, loss):
    return GridSearchCV(KernelLearningSVC(method, loss=loss), C_GRID | {"rho": RHO[loss]})


def repairer(repair):
    return GridSearchCV(RepairedKernelSVC(repair), C_GRID)


def balanced_split(positive, per_class, random):
    sides = [random.permutation(np.flatnonzero(positive == sign)) for sign in (True, False)]
    return np.hstack([side[: 2 * per_class].reshape(2, -1) for side in sides])


def measure(model, training, testing, positive, train, test):
    calls = model.fit(training, positive[train]).predict(testing)
    return accuracy_score(positive[test], calls), f1_score(positive[test], calls)


def uci_trial(X, positive, random):
    train, test = balanced_split(positive, UCI_PER_CLASS, random)
    noise = random.normal(scale=NOISE, size=(len(X), len(X)))
    S = rbf_kernel(StandardScaler().fit(X[train]).transform(X)) + (noise + noise.T) / 2
    models = {repair: repairer(repair) for repair in ("denoise", "flip", "shift")}
    models |= {f"ESKL, {loss}": learner("eskl", loss) for loss in RHO}
    blocks = S[np.ix_(train, train)], S[np.ix_(test, train)]
    return {name: measure(model, *blocks, positive, train, test) for name, model in models.items()}


def scop_trial(S, positive, random):
    train, test = balanced_split(positive, SCOP_PER_CLASS, random)
    blocks = S[np.ix_(train, train)], S[np.ix_(test, train)]
    trials = {
        "linear SVM": (
            GridSearchCV(SVC(kernel="linear"), C_GRID),
            *(block.reshape(len(block), -1) for block in blocks),
        ),
        "denoise": (repairer("denoise"), *(block.mean(axis=2) for block in blocks)),
        "ESKL": (learner("eskl", "absolute"), *blocks),
        "EMKL": (learner("emkl", "absolute"), *blocks),
        "REKL": (learner("rekl", "frobenius"), *blocks),
    }
    return {name: measure(*trial, positive, train, test) for name, trial in trials.items()}


def read_domains(path):
    """Draw as many domains of each superfamily as one split needs."""
    domains = {code: [] for code in SUPERFAMILIES}
    for record in SeqIO.parse(path, "fasta"):
        domains.get(record.description.split()[1].rpartition(".")[0], []).append(record.seq.upper())
    random = np.random.default_rng(0)
    picks = (
        random.permutation(list(map(str, family)))[: 2 * SCOP_PER_CLASS]
        for family in domains.values()
    )
    return np.concatenate(list(picks)).tolist(), np.repeat(SUPERFAMILIES, 2 * SCOP_PER_CLASS)


def psi_blast(sequences):
    ids = [f"d{number}" for number in range(len(sequences))]
    with tempfile.TemporaryDirectory() as name:
        records = (f">{i}\n{sequence}\n" for i, sequence in zip(ids, sequences, strict=True))
        Path(name, "p.fasta").write_text("".join(records))
        for command in PSI_BLAST:
            subprocess.run(command.split(), cwd=name, check=True, capture_output=True)
        hits = InputFile(Path(name, "hits"), "hits")
        return np.array([row for _, row in hit_rows(hits, ids, None, InputLog())])


def protein_similarities(sequences):
    scoring = Scoring(local=False)
    aligner = choose_engine("auto", scoring)(sequences, scoring)
    raw = (
        psi_blast(sequences),
        smith_waterman(sequences),
        score_rows(sequences, aligner, len(sequences), 1),
    )
    return np.dstack([normalized(S, S.diagonal(), S.diagonal()) for S in raw])


def tasks(part, folder):
    if part == "uci":
        for load in UCI:
            X, y = load(folder)
            yield load.__name__, uci_trial, X, y > 0
    else:
        sequences, codes = read_domains(folder / "scop/astral.fa")
        S = protein_similarities(sequences)
        yield from ((code, scop_trial, S, codes == code) for code in SUPERFAMILIES)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="see benchmarks/shared/datasets.py")
    parser.add_argument("part", choices=["uci", "scop"])
    args, means = parser.parse_args(), {}
    sklearn.set_config(assume_finite=True)
    for name, trial, data, positive in tasks(args.part, args.data):
        runs = [trial(data, positive, np.random.default_rng(seed)) for seed in range(SPLITS)]
        means[name] = 100 * np.mean([list(run.values()) for run in runs], axis=0)
    means["Mean"] = np.mean(list(means.values()), axis=0)
    rows = ([name, *(f"{a:.1f} / {f:.1f}" for a, f in cells)] for name, cells in means.items())
    print(markdown_table(["Data", *runs[0]], rows))


if __name__ == "__main__":
    main()

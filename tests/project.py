"""A working folder with a small made-up dataset, driven as a user would drive it."""

import copy
import os
import re
import shutil
import subprocess
import sys
from collections import Counter
from pathlib import Path

import numpy as np
import pandas as pd
import yaml

from families import labelled_families
from signpair.bundle import init_folder

ENVIRONMENT = os.environ | {
    "PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
}
SEQUENCES, CLASSES = labelled_families(classes=3, families=8, members=4)
IDS = [f"P{number}" for number in range(len(SEQUENCES))]
UNLABELLED = 6
BY_DATES = ("--rerun-triggers", "mtime")  # as in many cluster profiles
MATRIX = "results/toy/similarity/smith_waterman.npy"


def computed(jobs):
    """The rules that did more than copy files."""
    return {rule for rule in jobs if not re.match("publish|all$|default$|tables$", rule)}


class Project:
    def __init__(self, folder):
        self.folder = folder
        init_folder(folder)
        self.write_fasta("proteins.fasta", SEQUENCES)
        self.write_labels(CLASSES)
        self.dataset = {"name": "toy", "sequences": "proteins.fasta", "annotations": "labels.tsv"}
        self.dataset["categories"] = ["class 0", "class 1"]
        self.config = {
            "datasets": [self.dataset],
            "features": ["log"],
            "methods": ["sign_constrained"],
            "evaluation": {"repeats": 1, "folds": 2, "lambda_n": [10, 1]},
        }

    def copy_to(self, folder, **options):
        other = copy.deepcopy(self)
        other.folder = shutil.copytree(self.folder, folder, **options)
        return other

    def write_labels(self, classes):
        rows = zip(IDS[UNLABELLED:], classes[UNLABELLED:], strict=True)
        (self.folder / "labels.tsv").write_text("".join(f"{i}\tclass {c}\n" for i, c in rows))

    def write_fasta(self, name, sequences):
        (self.folder / name).write_text("".join(f">P{i}\n{s}\n" for i, s in enumerate(sequences)))

    def start(self, *arguments, cores=2, **options):
        (self.folder / "mine.yaml").write_text(yaml.safe_dump(self.config))
        command = ["snakemake", *arguments, "--cores", str(cores), "--configfile", "mine.yaml"]
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
        return subprocess.Popen(command, cwd=self.folder, env=ENVIRONMENT, **pipes, **options)

    def run(self, *arguments, **options):
        """How many jobs of each rule ran."""
        process = self.start(*arguments, **options)
        output = process.communicate()[0]
        assert process.returncode == 0, output
        return Counter(re.findall(r"Finished jobid: \d+ \(Rule: (\w+)\)", output))

    def fail(self, *arguments, **options):
        process = self.start(*arguments, **options)
        output = process.communicate()[0]
        assert process.returncode != 0, output
        assert "Traceback" not in output, output
        return output

    def table(self, name, dataset="toy"):
        path = self.folder / "results" / dataset / f"{name}.tsv"
        return pd.read_csv(path, sep="\t", dtype={"category": str})

    def tables(self, dataset="toy"):
        paths = sorted(self.folder.glob(f"results/{dataset}/**/*.tsv"))
        assert paths
        return {path.name: path.read_text() for path in paths if "logs" not in path.parts}

    def outputs(self):
        """All that users get, but for the report, which tells when it was made."""
        folder = self.folder / "results/toy"
        paths = [*folder.glob("*.tsv"), *folder.glob("[ts]*/*"), folder / "model.signpair"]
        return {path.name: path.read_bytes() for path in paths}

    def scores(self):
        return np.load(self.folder / MATRIX)

    def blocks(self):
        paths = self.folder.glob("results/.alignments/*/*.npy")
        return {path: path.stat().st_mtime_ns for path in paths}

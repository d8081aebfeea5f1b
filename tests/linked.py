"""Made-up proteins whose function only a network can tell, beside some with homologues."""

import numpy as np

from families import labelled_families, random_protein
from signpair.config import check_config
from signpair.inputs.downloads.locator import Locator
from signpair.training import train_dataset

CLASSES = 3
TERMS = [f"GO:100000{n}" for n in range(CLASSES)]


class Linked:
    """The first proteins are in families and have no partners. The others are the reverse."""

    def __init__(self, folder, orphans=150):
        random, self.folder = np.random.default_rng(1), folder
        sequences, classes = labelled_families(CLASSES, families=4, members=5)
        self.first_orphan = len(sequences)
        sequences += [random_protein(random, 60) for _ in range(orphans)]
        self.classes = np.append(classes, np.arange(orphans) % CLASSES)
        self.sequences = {f"P{n}": sequence for n, sequence in enumerate(sequences)}
        self.unlabelled = [f"P{n}" for n in range(len(sequences)) if n % 10 == 0]
        ends = random.integers(self.first_orphan, len(sequences), (2, 15 * orphans))
        alike = self.classes[ends[0]] == self.classes[ends[1]]
        self.edges = ends.T[alike | (random.random(len(alike)) < 0.05)]
        self.write_files()

    def write_files(self):
        self.write("proteins.fasta", (f">{p}\n{s}" for p, s in self.sequences.items()))
        self.write("edges.tsv", (f"P{a}\tP{b}" for a, b in self.edges))
        self.write("labels.gaf", self._gaf())

    def term(self, protein):
        return TERMS[self.classes[int(protein[1:])]]

    def code(self, protein):
        """One label in seven rests on an interaction."""
        return "IDA" if int(protein[1:]) % 7 else "IPI"

    def dataset(self, categories, network=True):
        sources = ["search" if categories == "all" else "smith_waterman"]
        sources += [{"name": "my net", "network": str(self.folder / "edges.tsv")}] * network
        files = {"sequences": "proteins.fasta", "annotations": "labels.gaf"}
        dataset = {key: str(self.folder / name) for key, name in files.items()}
        return dataset | {"name": "toy", "categories": categories, "sources": sources}

    def train(self, categories, network=True):
        config = {"datasets": [self.dataset(categories, network)], "features": ["cosine"]}
        config["evaluation"] = {"folds": 3, "lambda_n": [1]}
        return train_dataset(check_config(config), Locator(self.folder), 1, self.folder)

    def write(self, name, lines):
        (self.folder / name).write_text("".join(f"{line}\n" for line in lines))

    def _gaf(self):
        for name in self.sequences:
            if name not in self.unlabelled:
                code = self.code(name)
                yield f"DB\t{name}\t{name}\t\t{self.term(name)}\tPMID:1\t{code}\t\tP\t\t\tprotein"

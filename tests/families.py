"""Made-up protein families, for tests that need a signal to find."""

import numpy as np

RESIDUES = list("ACDEFGHIKLMNPQRSTVWY")


def random_protein(random, length):
    return "".join(random.choice(RESIDUES, length))


def labelled_families(classes=3, families=4, members=6, length=70, seed=0):
    """Sequences and their class numbers. A family's members differ at a third of their sites."""
    random = np.random.default_rng(seed)
    proteins = []
    for number in range(classes * families):
        ancestor = random.choice(RESIDUES, length + number)
        for _ in range(members):
            changed = random.random(len(ancestor)) < 0.2
            sequence = np.where(changed, random.choice(RESIDUES, len(ancestor)), ancestor)
            proteins.append(("".join(sequence), number % classes))
    sequences, labels = zip(*(proteins[i] for i in random.permutation(len(proteins))), strict=True)
    return list(sequences), list(labels)

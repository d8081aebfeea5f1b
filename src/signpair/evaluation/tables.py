"""The words that the tables of both jobs have in common."""

from signpair.inputs.labels.evidence import FROM_NETWORKS

HELD_OUT_HEADER = ("protein", "category", "label", "probability")
WITHOUT_NETWORKS = "without_networks"
ANNOTATIONS = ("all", f"without {' '.join(FROM_NETWORKS)}")  # of the first trial, and the second

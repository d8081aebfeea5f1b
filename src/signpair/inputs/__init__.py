"""Users' files in, checked plain values out."""

FILE_KEYS = ("sequences", "annotations", "ontology", "names", "splits")  # of a dataset

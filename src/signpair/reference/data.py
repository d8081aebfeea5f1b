"""A dataset as it has been read. It lies apart from the readers, which are slow to import."""

from typing import NamedTuple

from signpair.data.labels import Labels
from signpair.data.proteins import Proteins
from signpair.data.taxonomy import Taxonomy
from signpair.inputs.log import InputLog


class Reference(NamedTuple):
    proteins: Proteins
    labels: Labels
    taxonomy: Taxonomy | None

    def without_unlabelled(self) -> "Reference":
        proteins = self.proteins.take(self.labels.labelled())
        return Reference(proteins, self.labels.without_unlabelled(), self.taxonomy)

    def summary(self, name: str, log: InputLog) -> str:
        """Return what a user is told once the dataset has been read."""
        sizes = f"{name}: {len(self.proteins):,} proteins, {len(self.labels.terms):,} categories"
        return "\n  ".join([sizes, *log.concerns()])

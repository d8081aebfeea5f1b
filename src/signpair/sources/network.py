"""A network between the dataset's own proteins. Any other protein has no partners in it."""

import zlib
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Self

import numpy as np
from scipy.sparse import csr_array, diags_array

from signpair.arrays import Ints, check_array
from signpair.data.proteins import Proteins
from signpair.data.similarities import Similarities
from signpair.errors import require
from signpair.inputs.ids.index import IdIndex
from signpair.inputs.log import InputLog
from signpair.registry import Property
from signpair.sources import NetworkSettings, SourceSettings
from signpair.sources.source import Context, Cost, Part, Source


@dataclass(frozen=True, eq=False)
class Network(Source):
    ids: list[str]  # of all the dataset's proteins, labelled or not
    checksums: Ints  # of their sequences, since another genome may use the same ids
    genes: csr_array  # ones (n_ids, n_genes)
    partners: csr_array  # (n_genes, n_genes) how close each is
    voters: csr_array  # (n_genes, n_reference) a gene's isoforms share one vote

    @classmethod
    def open(cls, settings: SourceSettings, context: Context) -> Self:
        # Predicting needs no table reader.
        from signpair.inputs.ids.id_map import gene_index
        from signpair.inputs.networks.network import read_network
        from signpair.sources.diffusion import closest_partners

        assert isinstance(settings, NetworkSettings)
        everyone, locate = context.everyone or context.reference, context.locate
        id_map = locate(context.id_map) if context.id_map else None
        index = gene_index(everyone, id_map, InputLog())  # The dataset's log has the id_map.
        graph = read_network(locate.logging_to(context.log)(settings.network), index, context.log)
        voters = graph.members[:, [index.exact(name) for name in context.reference.ids]]
        voters = (diags_array(1 / voters.sum(axis=1).clip(1)) @ voters).tocsr()
        return cls(
            settings.kind,
            context.reference,
            everyone.ids,
            _checksums(everyone),
            genes=graph.members.T.tocsr(),
            partners=closest_partners(graph.weights),
            voters=voters,
        )

    def search(self, queries: Proteins) -> Similarities:
        """A query's self-score is 1 if it is one of the dataset's proteins, and 0 if it is new."""
        positions = [self._index.find(name) for name in queries.ids]
        rows = np.array([row or 0 for row in positions], np.intp)
        known = (self.checksums[rows] == _checksums(queries)) & [
            row is not None for row in positions
        ]
        genes = (diags_array(self_scores := known.astype(np.float32)) @ self.genes[rows]).tocsr()
        scores = genes @ self.partners @ self.voters
        # Under two ids, as a gene and as a transcript, a protein could be its own partner.
        scores = scores - scores * (genes @ self.voters > 0)
        ones = np.ones(len(self.reference), np.float32)
        return Similarities(scores.sorted_indices(), queries, self.reference, self_scores, ones)

    def check(self) -> None:
        check_array(self.checksums, "i", len(self.ids))
        count, matrices = self.partners.shape[0], (self.genes, self.partners, self.voters)
        shapes = [(len(self.ids), count), (count, count), (count, len(self.reference))]
        require(
            self.ids and [matrix.shape for matrix in matrices] == shapes, "a network is cut off"
        )
        for matrix in matrices:
            check_array(matrix.data, "f", matrix.nnz)
            require((matrix.data > 0).all(), "an edge's weight is not positive")

    @property
    def properties(self) -> list[Property]:
        return ["partners"]

    def cost(self) -> Cost:
        return Cost(
            1e-6,
            30 * self.partners.nnz * (self.genes.nnz / self.genes.shape[1]) ** 2
            + 1000 * len(self.ids),
        )

    def for_model(self, kept: Ints, self_search: Similarities) -> Self:
        return replace(super().for_model(kept, self_search), voters=self.voters[:, kept])

    def parts(self) -> list[Part]:
        return []

    def recall(self, path: Path) -> Similarities:
        return self.search(self.reference)

    @cached_property
    def _index(self) -> IdIndex:
        return IdIndex(self.ids)


def _checksums(proteins: Proteins) -> Ints:
    return np.array([zlib.crc32(sequence.encode()) for sequence in proteins.sequences], np.int64)

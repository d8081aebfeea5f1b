"""A network's file as weights between genes, and the proteins of each."""

from array import array
from itertools import chain
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from signpair.arrays import Floats, Ints
from signpair.inputs.ids.genes import GeneIndex
from signpair.inputs.ids.joining import join_ids
from signpair.inputs.labels.categories import incidence
from signpair.inputs.log import InputLog
from signpair.inputs.networks.formats import Edges, Node, edges_of
from signpair.inputs.text.file import InputFile
from signpair.inputs.text.table import warn_of_comments

NO_GENE = 0  # of the nodes that are none of the proteins


class Graph(NamedTuple):
    """A gene is what the file's ids stand for: one protein, or several isoforms."""

    weights: csr_array  # float32 (n_genes, n_genes), symmetric
    members: csr_array  # ones (n_genes, n_proteins)


def read_network(file: InputFile, index: GeneIndex, log: InputLog) -> Graph:
    edges = edges_of(file, index, log)
    log.add(file, "read", f"format: {edges.format}")
    nodes, pairs, weights = _numbered(edges)
    warn_of_comments(edges.table, index.knows, log)
    gene_of, members = _genes(file, edges.names(nodes), index, log)
    pairs, kept = gene_of[pairs], np.ones(len(pairs), bool)
    for reason, skipped in {
        "edges to other proteins": (pairs == NO_GENE).any(axis=1),
        "edges from a protein to itself": pairs[:, 0] == pairs[:, 1],
        "edges with a weight of 0": weights == 0,
    }.items():
        log.add(file, "skipped", reason, int((kept & skipped).sum()))
        kept &= ~skipped
    if not kept.any():
        raise file.error("has no edge between two of the proteins. Check the ids and the weights.")
    upper = _strongest(pairs[kept], weights[kept], members.shape[0])
    both = upper + upper.T
    log.add(file, "read", "edges", upper.nnz)
    log.add(file, "read", "proteins with an edge", members[np.diff(both.indptr) > 0].nnz)
    return Graph(both, members)


def _numbered(edges: Edges) -> tuple[list[Node], Ints, Floats]:
    """The nodes, each edge's two positions among them, and its weight: 12 bytes an edge."""
    numbers: dict[Node, int] = {}
    ends, weights = array("i"), array("f")
    for first, second, weight in edges.rows:
        ends.append(numbers.setdefault(first, len(numbers)))
        ends.append(numbers.setdefault(second, len(numbers)))
        weights.append(weight)
    return list(numbers), np.asarray(ends).reshape(-1, 2), np.asarray(weights)


def _genes(
    file: InputFile, names: list[list[str]], index: GeneIndex, log: InputLog
) -> tuple[Ints, csr_array]:
    """From each node's names, its gene; and the members. Nodes with the same proteins are one."""
    joined = join_ids(file, chain.from_iterable(names), index, log)
    numbers: dict[tuple[int, ...], int] = {(): NO_GENE}
    proteins = (tuple(sorted({p for name in own for p in joined.get(name, ())})) for own in names)
    gene_of = np.array([numbers.setdefault(own, len(numbers)) for own in proteins], np.int32)
    return gene_of, incidence(list(numbers), len(index)).astype(np.float32)


def _strongest(pairs: Ints, weights: Floats, size: int) -> csr_array:
    """The upper triangle. A pair that is repeated, in either order, keeps its highest weight."""
    keys = pairs.min(axis=1).astype(np.int64) * size + pairs.max(axis=1)
    order = np.argsort(keys)
    firsts = np.flatnonzero(np.diff(keys := keys[order], prepend=-1))
    rows, columns = (side.astype(np.int32) for side in np.divmod(keys[firsts], size))
    return csr_array((np.maximum.reduceat(weights[order], firsts), (rows, columns)), (size, size))

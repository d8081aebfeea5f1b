"""This module reads a network as the weights between genes, and the proteins of each gene."""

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

NO_GENE = 0  # Nodes that are none of the proteins get this number.


class Graph(NamedTuple):
    """A gene is what an id in the file stands for: one protein, or several isoforms."""

    weights: csr_array  # It is symmetric, float32, and of shape (n_genes, n_genes).
    members: csr_array  # It holds ones, and has the shape (n_genes, n_proteins).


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
    """Return the nodes, each edge's two positions among them, and its weight: 12 bytes an edge."""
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
    """Return each node's gene, and each gene's proteins. Nodes with the same proteins are one."""
    joined = join_ids(file, chain.from_iterable(names), index, log)
    numbers: dict[tuple[int, ...], int] = {(): NO_GENE}
    gene_of = np.empty(len(names), np.int32)
    for node, node_names in enumerate(names):
        proteins = {protein for name in node_names for protein in joined.get(name, ())}
        gene_of[node] = numbers.setdefault(tuple(sorted(proteins)), len(numbers))
    return gene_of, incidence(list(numbers), len(index)).astype(np.float32)


def _strongest(pairs: Ints, weights: Floats, size: int) -> csr_array:
    """Return the upper triangle. A pair that repeats, in either order, keeps its highest weight."""
    keys = pairs.min(axis=1).astype(np.int64) * size + pairs.max(axis=1)
    order = np.argsort(keys)
    firsts = np.flatnonzero(np.diff(keys := keys[order], prepend=-1))
    rows, columns = (side.astype(np.int32) for side in np.divmod(keys[firsts], size))
    return csr_array((np.maximum.reduceat(weights[order], firsts), (rows, columns)), (size, size))

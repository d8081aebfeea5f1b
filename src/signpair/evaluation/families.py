"""Groups of similar proteins, which a homology split keeps on one side."""

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from signpair.arrays import Ints
from signpair.data.similarities import Similarities
from signpair.inputs.log import InputLog

CHAINED = 0.25  # the share of all proteins at which one family unbalances the splits


def find_families(similarities: Similarities, proteins: Ints, threshold: float) -> Ints:
    """Cluster by single linkage, so that no pair with a normalised score this high is parted.

    E-values would not do, because shared domains chain half a proteome into one group.
    """
    if sparse.issparse(similarities.scores):
        graph = similarities.against(proteins)(proteins).normalized_sparse() >= threshold
    else:
        blocks = (
            stripe.normalized(overwrite=True)
            for stripe in similarities.in_stripes(proteins, proteins)
        )
        graph = sparse.vstack([sparse.csr_array(block >= threshold) for block in blocks])
    families: Ints = connected_components(graph, directed=False)[1]
    return families


def log_families(families: Ints, source: str, log: InputLog) -> None:
    sizes = np.bincount(families)
    reason = f"families among {len(families)} proteins; the largest has {sizes.max()}"
    log.add("homology split", "read", reason, len(sizes))
    if sizes.max() > CHAINED * len(families):
        reason = f"proteins that {source} joins in one family; a higher threshold would part them"
        log.add("homology split", "warning", reason, int(sizes.max()))

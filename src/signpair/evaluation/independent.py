"""The labels that cannot have come from a network's own experiments."""

from signpair.config import Dataset
from signpair.data.labels import Labels
from signpair.errors import InputError
from signpair.inputs.downloads.locator import Locator
from signpair.inputs.labels.evidence import FROM_NETWORKS
from signpair.inputs.log import InputLog
from signpair.reference.examples import large_enough
from signpair.reference.read import read_reference
from signpair.settings import Limits, SplitSettings

CODES = f"{', '.join(FROM_NETWORKS[:-1])} or {FROM_NETWORKS[-1]}"
TOO_FEW = "Too few others remain for a figure without them"


def independent_labels(
    labels: Labels,
    dataset: Dataset,
    evaluation: SplitSettings,
    limits: Limits,
    locate: Locator,
    log: InputLog,
) -> Labels | None:
    """Read the labels again without the networks' evidence codes, and warn of the loss.

    Returns None if that loses nothing, or too much.
    """
    left = _read(labels, dataset, limits, locate)
    counts = (
        dict(zip((t.key for t in left.terms), left.counts.tolist(), strict=True)) if left else {}
    )
    pairs = zip(labels.terms, labels.counts.tolist(), strict=True)
    lost = sum(count - counts.get(term.key, 0) for term, count in pairs)
    if left and not dataset.all_terms:
        left = _enough(left, evaluation)
    advice = "tables/networks.tsv has the figures without them too" if left else TOO_FEW
    reason = f"labels that rest on {CODES} alone. Those may come from a network's own experiments"
    log.add(dataset.name, "warning", f"{reason}, which flatters it. {advice}", lost)
    return left if lost else None


def _read(first: Labels, dataset: Dataset, limits: Limits, locate: Locator) -> Labels | None:
    """Read the same terms as the first time, however few proteins they now have."""
    lenient = dataset.model_copy(update={"min_positives": 1})
    try:
        labels = read_reference(
            lenient, dataset.matrices, 0, limits, locate, InputLog(), without=FROM_NETWORKS
        ).labels
    except InputError:  # no label is left
        return None
    keys = {term.key for term in first.terms}
    return labels.select([n for n, term in enumerate(labels.terms) if term.key in keys])


def _enough(labels: Labels, evaluation: SplitSettings) -> Labels | None:
    try:
        return large_enough(labels, evaluation.folds, InputLog())
    except InputError:
        return None

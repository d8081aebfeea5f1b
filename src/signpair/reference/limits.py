"""Refusing a run that is probably a mistake, with what it would cost."""

from collections.abc import Mapping, Sequence

from signpair.errors import InputError
from signpair.methods import METHODS, MethodKey
from signpair.settings import Limits

# Cautious figures for one core.
CELLS_PER_SECOND = 5e9
FLOPS = 1e10
DECOMPOSITION_FLOPS = 10  # times the cube of the size

SEARCH_CELLS_PER_SECOND = 6e12, 1e12  # pairs of residues, of which the seeds visit few
BYTES_PER_PROTEIN = 8000  # of a reference for all terms, at the peak of its training


def excess(lengths: Mapping[str, int], limits: Limits) -> str | None:
    """Say why a dataset with these protein lengths is refused, if it is."""
    count, longest = len(lengths), max(lengths, key=lengths.__getitem__)
    if count > limits.proteins:
        fault, key, value = f"has {count:,} proteins", "proteins", count
    elif lengths[longest] > limits.sequence_length:
        key, value = "sequence_length", lengths[longest]
        fault = f"has a protein of {value:,} residues, {longest}"
    else:
        return None
    hours = sum(lengths.values()) ** 2 / 2 / CELLS_PER_SECOND / 3600
    return (
        f"{fault}; the limit is {getattr(limits, key):,}. The run would take about {hours:,.2g} "
        f"core-hours to align, {5 * count**2 / 1e9:,.3g} GB of disk and up to "
        f"{0.7 + 4.4 * count**2 / 1e9:,.3g} GB of memory. To go ahead, set "
        f"`limits: {{{key}: {value}}}` in the workflow's config."
    )


def excess_for_all_terms(lengths: Mapping[str, int], limits: Limits) -> str | None:
    count, longest = len(lengths), max(lengths, key=lengths.__getitem__)
    if count > limits.reference:
        fault = (
            f"has {count:,} proteins, which would take {count * BYTES_PER_PROTEIN / 1e9:,.3g} GB"
        )
        return _refusal(fault, "reference", count, limits)
    if lengths[longest] > limits.sequence_length:
        fault = f"has a protein of {lengths[longest]:,} residues, {longest}"
        return _refusal(fault, "sequence_length", lengths[longest], limits)
    return None


def excess_of_terms(count: int, limits: Limits) -> str | None:
    fault = f"has {count:,} labels, as when a column of ids or of free text is taken for them"
    return _refusal(fault, "terms", count, limits) if count > limits.terms else None


def search_estimate(queries: int, proteins: int, residues: int) -> str:
    """From the fastest to the slowest of today's processors."""
    cells = queries * residues**2 / proteins
    low, high = (cells / rate / 60 for rate in SEARCH_CELLS_PER_SECOND)
    time = f"{low:,.0f} to {high:,.0f} core-minutes" if low > 1 else "a few core-minutes at most"
    memory = 1 + proteins * BYTES_PER_PROTEIN / 1e9
    return f"Searching {queries:,} proteins against {proteins:,}: {time}, and up to {memory:.0f} GB"


def _refusal(fault: str, key: str, value: int, limits: Limits) -> str:
    return (
        f"{fault}; the limit is {getattr(limits, key):,}. To go ahead, set "
        f"`limits: {{{key}: {value}}}` in the workflow's config."
    )


def require_affordable(
    dataset: str, training: int, keys: Sequence[MethodKey], limits: Limits
) -> None:
    """Refuse ESKL and EMKL on more training proteins than the limit."""
    slow = [k.method for k in keys if k.method in METHODS and METHODS[k.method].slow_steps]
    if not slow or training <= limits.kernel_learning:
        return
    seconds = DECOMPOSITION_FLOPS * training**3 / FLOPS
    raise InputError(
        f"Dataset {dataset!r} trains on {training:,} proteins; the limit for {' and '.join(slow)} "
        f"is {limits.kernel_learning:,}. A step would take up to {seconds:,.2g} s, and each "
        "category and split needs hundreds. Use rekl, or to go ahead, set "
        f"`limits: {{kernel_learning: {training}}}` in the config."
    )

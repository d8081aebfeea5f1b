"""From what a user or a genome file says about an organism, to a taxon that the model knows."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from signpair.arrays import Ints
from signpair.data.main_clades import MAIN_CLADES, UNIONS, lineage_of
from signpair.data.taxon_names import NameKind
from signpair.data.taxonomy import DOMAINS, EUKARYOTES, Taxonomy
from signpair.errors import InputError
from signpair.inputs.log import InputLog
from signpair.inputs.taxa.assignment import parse_taxon
from signpair.inputs.taxa.names import broader_names, lineage_names
from signpair.model.trained import TrainedModel

TAXON = "the taxon"  # This stands for a file's name in the log.

Rank = str | int  # It is a name, or NCBI's id.


class UnknownTaxonError(InputError):
    """The model does not know the taxon that the user typed, and nothing can stand for it."""


@dataclass(frozen=True)
class _Match:
    rank: Rank  # This is the id or name that the model knows.
    taxa: list[int]  # There are several if the name is a homonym.


def resolve_taxon(
    model: TrainedModel, given: str | int | None, log: InputLog, fallbacks: Sequence[str | int] = ()
) -> int | None:
    """Return the most specific taxon that the model knows, and log any step away from the input.

    `given` is what the user typed: an id, a name or a lineage. `fallbacks` is what a genome file
    says, the most specific first. It is used if nothing is typed, or nothing typed is known.
    """
    typed = [] if given is None else _ranks(given)
    from_file = [rank for fallback in fallbacks for rank in _ranks(fallback)]
    asked = typed or from_file
    match = _nearest(model.taxonomy, typed) or _nearest(model.taxonomy, from_file)
    if match is None:
        if given is not None:
            return _unknown(model.taxonomy, given)
        if asked:
            reason = f"{_shown(asked[0])} is not known, so no term is dropped"
            log.add(TAXON, "warning", f"{reason}. {_remedy(model.taxonomy)}")
        return None
    taxon = _choose_homonym(model, match, [*typed, *from_file], log)
    if match.rank != asked[0]:
        reason = f"{_shown(asked[0])} is not in the model's taxonomy"
        log.add(TAXON, "warning", f"{reason}, so {describe_taxon(model, taxon)} stands for it")
    return taxon


def taxon_name(model: TrainedModel, taxon: int) -> str:
    """Return the scientific name, or "taxon 562" if the model has none."""
    return _scientific_name(model.taxonomy, taxon) or f"taxon {taxon}"


def describe_taxon(model: TrainedModel, taxon: int) -> str:
    """Return the name with the id, as in "Bacillus (taxon 1386)"."""
    name = _scientific_name(model.taxonomy, taxon)
    return f"{name} (taxon {taxon})" if name and taxon not in UNIONS else taxon_name(model, taxon)


def is_eukaryote(model: TrainedModel, taxon: int | None) -> bool:
    return taxon is not None and EUKARYOTES in lineage_of(model.taxonomy, taxon)


def can_drop_terms(model: TrainedModel, taxon: int) -> bool:
    """Say whether the model has a lineage for the taxon, and a rule to apply to it."""
    has_rule = bool(model.taxonomy or model.clade_rule.go_constraints)
    return has_rule and bool(lineage_of(model.taxonomy, taxon))


def _ranks(text: str | int) -> list[Rank]:
    taxon = parse_taxon(str(text).strip())
    if taxon is None:
        return list(lineage_names(str(text)))
    return [taxon] if taxon else []


def _nearest(taxonomy: Taxonomy | None, ranks: Sequence[Rank]) -> _Match | None:
    """Find the first rank that is known, by itself or by the start of its name.

    A name must lie in the domain that the lineage names, since a new genus of bacteria may share
    its name with an old one of animals.
    """
    domains = {t for rank in ranks for t in _find(MAIN_CLADES, rank)}.intersection(DOMAINS)
    for rank in ranks:
        if isinstance(rank, int):
            if lineage_of(taxonomy, rank):
                return _Match(rank, [rank])
            continue
        for name in (rank, *broader_names(rank)):
            # "Onion yellows agent" is no onion, so a part of a name must be a Latin one.
            taxa = _find(taxonomy, name, NameKind.COMMON if name == rank else NameKind.SYNONYM)
            if domains:
                taxa = [t for t in taxa if domains.intersection(lineage_of(taxonomy, t))]
            if taxa:
                return _Match(name, taxa)
    return None


def _find(taxonomy: Taxonomy | None, rank: Rank, loosest: NameKind = NameKind.COMMON) -> list[int]:
    """List the taxa with the best claim to a name. A domain or kingdom has its name to itself."""
    if isinstance(rank, int):
        return [rank]
    for tree in (MAIN_CLADES, taxonomy):
        names = tree.names.find(rank) if tree and tree.names else []
        names = [n for n in names if n.kind <= loosest and lineage_of(tree, n.taxon)]
        if names:
            best = min(name.kind for name in names)
            return sorted({name.taxon for name in names if name.kind == best})
    return []


def _choose_homonym(
    model: TrainedModel, match: _Match, ranks: Sequence[Rank], log: InputLog
) -> int:
    """Choose among the taxa of one name, by the first of three counts that tells them apart."""
    taxonomy, reference = model.taxonomy, model.reference.taxa
    if len(match.taxa) == 1 or taxonomy is None:
        return match.taxa[0]
    others = [taxon for rank in ranks if rank != match.rank for taxon in _find(taxonomy, rank)]
    related = {ancestor for taxon in others for ancestor in taxonomy.lineage(taxon)}
    counts: dict[str, Callable[[int], int]] = {
        "it fits the lineage": lambda t: len(related.intersection(taxonomy.lineage(t))),
        "the reference has more of its proteins": lambda t: _count(taxonomy, reference, t),
        "it holds more taxa": lambda t: _count(taxonomy, taxonomy.taxa, t),
    }
    left, why = match.taxa, "it has the lowest id"
    for reason, count in counts.items():
        found = {taxon: count(taxon) for taxon in left}
        left = [taxon for taxon in left if found[taxon] == max(found.values())]
        if len(left) == 1:
            why = reason
            break
    rivals = " or ".join(_placed(model, taxon) for taxon in match.taxa if taxon != left[0])
    choice = f"{match.rank!r} is taken for {_placed(model, left[0])}, since {why}"
    log.add(TAXON, "read", f"{choice}. Give the id if you mean {rivals}")
    return left[0]


def _count(taxonomy: Taxonomy, taxa: Ints | None, clade: int) -> int:
    return 0 if taxa is None else int(taxonomy.is_within(taxa, clade).sum())


def _placed(model: TrainedModel, taxon: int) -> str:
    """Tell a homonym from its namesakes, as in "taxon 1386 (Bacteria)"."""
    main_clades = [t for t in lineage_of(model.taxonomy, taxon) if MAIN_CLADES.lineage(t)]
    return f"taxon {taxon}" + (f" ({taxon_name(model, main_clades[-1])})" if main_clades else "")


def _scientific_name(taxonomy: Taxonomy | None, taxon: int) -> str | None:
    for current in lineage_of(taxonomy, taxon)[-1:]:  # The id may have been merged into this one.
        for tree in (taxonomy, MAIN_CLADES):
            if tree and tree.names and (name := tree.names.scientific(current)):
                return name
    return None


def _unknown(taxonomy: Taxonomy | None, given: str | int) -> int:
    """Refuse a typed taxon. Without a taxonomy an id passes, since GAF can still print it."""
    if taxonomy is None and (taxon := parse_taxon(str(given).strip())):
        return taxon
    place = "the model's taxonomy" if taxonomy else "the model"
    raise UnknownTaxonError(f"Taxon {_shown(given)} is not in {place}. {_remedy(taxonomy)}.")


def _remedy(taxonomy: Taxonomy | None) -> str:
    main_clades = "bacteria, archaea, eukaryotes, fungi, plants, animals or viruses"
    retrain = "or train it with NCBI's taxdump.tar.gz as `taxonomy`"
    if taxonomy is None:
        return f"The model has no taxonomy: give {main_clades} as the taxon, {retrain}"
    if taxonomy.names is None:
        return f"The model has few names: give NCBI's id or {main_clades} as the taxon, {retrain}"
    return "Give NCBI's id or name of the genus or any clade above it, such as 2 or bacteria"


def _shown(rank: Rank) -> str:
    return str(rank) if str(rank).isdigit() else repr(rank)

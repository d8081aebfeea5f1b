"""What the log says about the queries' taxon: what it drops, or else what it seems to be."""

from collections import Counter
from collections.abc import Iterable, Iterator

import numpy as np

from signpair.data.headers import accession
from signpair.data.main_clades import PROKARYOTES, UNIONS, lineage_of
from signpair.data.taxonomy import ARCHAEA, BACTERIA, DOMAINS
from signpair.inputs.log import Action, InputLog
from signpair.model.results import Result
from signpair.model.taxon import TAXON, describe_taxon, taxon_name
from signpair.model.trained import TrainedModel

CLEAR_SHARE = 2 / 3  # A domain is suggested if it has this share of the best hits.


def log_taxon(
    results: Iterable[Result],
    model: TrainedModel,
    taxon: int | None,
    log: InputLog,
    advice_as: Action = "read",
) -> Iterator[Result]:
    """Pass the results on. Log what the taxon drops, or without one where the best hits lie.

    `advice_as` is the action under which a taxon is suggested.
    """
    if taxon is not None:
        log_dropped_terms(model, taxon, log)
    best_hits: Counter[str] = Counter()
    for result in results:
        if result.best_hit:
            best_hits[result.best_hit.id] += 1
        yield result
    if taxon is None and best_hits:
        _log_likely_domain(model, best_hits, log, advice_as)


def log_dropped_terms(model: TrainedModel, taxon: int, log: InputLog) -> None:
    name, dropped = describe_taxon(model, taxon), int(model.absent_terms(taxon).sum())
    if dropped:
        reason = f"{name} drops {dropped:,} of the model's {len(model.labels.terms):,} terms"
        log.add(TAXON, "read", reason, dropped)
        return
    reason = f"{name} drops no term"
    if taxon not in UNIONS and set(lineage_of(model.taxonomy, taxon)).isdisjoint(DOMAINS):
        reason += ". For a mixed sample of bacteria and archaea, give `prokaryotes`"
    log.add(TAXON, "warning", reason)


def _log_likely_domain(
    model: TrainedModel, best_hits: Counter[str], log: InputLog, advice_as: Action
) -> None:
    taxonomy, taxa = model.taxonomy, model.reference.taxa
    if taxonomy is None or taxa is None:
        return
    distinct_taxa, positions = np.unique(taxa, return_inverse=True)
    members = {domain: taxonomy.is_within(distinct_taxa, domain)[positions] for domain in DOMAINS}
    if sum(is_member.any() for is_member in members.values()) < 2:
        return  # All hits lie in the reference's one domain, whatever the queries are.
    times_hit = np.array([best_hits[p] or best_hits[accession(p)] for p in model.reference.ids])
    counts = {domain: int(times_hit[is_member].sum()) for domain, is_member in members.items()}
    counts[PROKARYOTES] = counts[BACTERIA] + counts[ARCHAEA]
    total = best_hits.total()
    likely = next((domain for domain in counts if counts[domain] >= CLEAR_SHARE * total), None)
    if likely is None:
        log.add(TAXON, "read", "none was given, and the best hits lie in several domains", total)
        return
    name, share = taxon_name(model, likely), counts[likely] / total
    advice = f"If the queries are too, the taxon {name!r} drops the terms that they cannot have"
    reason = f"none was given. {share:.0%} of the best hits are {name}. {advice}"
    log.add(TAXON, advice_as, reason, total)

"""A row for each protein and category."""

from collections.abc import Iterable, Iterator
from functools import lru_cache

from signpair.data.notes import as_text
from signpair.inputs.log import InputLog
from signpair.model.request import Request
from signpair.model.results import COLUMNS, Hit, Result, hit_cells, hit_coverage_cell
from signpair.model.trained import TrainedModel
from signpair.tsv import cell, line


def lines(
    results: Iterable[Result], model: TrainedModel, request: Request, log: InputLog
) -> Iterator[str]:
    yield line(COLUMNS)
    yield from map(result_lines, results)


def result_lines(result: Result) -> str:
    """Give the same text as `line` does for each of `result.rows()`, several times as fast.

    A protein's rows share their reasons and hits, so each of those is formatted once.
    """
    if not result.predictions or result.predictions[0].reasons.others is None:
        return "".join(map(line, result.rows()))
    protein, protein_note = cell(result.protein), cell(result.note)
    reasons: dict[int, tuple[str, str]] = {}
    hits: dict[int, str] = {}
    rows = []
    for row in result.predictions:
        if id(row.reasons) not in reasons:
            sums = f"{row.reasons.baseline:.6g}\t{row.reasons.others:.6g}"
            reasons[id(row.reasons)] = cell(row.reasons.evidence_text), sums
        if id(row.best_hit) not in hits:
            hits[id(row.best_hit)] = _hit_text(row.best_hit)
        evidence, sums = reasons[id(row.reasons)]
        term = row.term
        note = _known(as_text(result.notes + row.notes)) if row.notes else protein_note
        rows.append(
            f"{protein}\t{_known(term.key)}\t{_known(term.name)}\t{row.probability:.6g}\t"
            f"{_known(row.call)}\t{evidence}\t{_known(row.homologue)}\t"
            f"{note}\t{row.log_odds:.6g}\t{sums}\t{_known(term.aspect)}\t"
            f"{_known(row.via)}\t{hits[id(row.best_hit)]}\t{_known(row.by_experiment)}\n"
        )
    return "".join(rows)


def _hit_text(hit: Hit | None) -> str:
    return "\t".join(map(cell, [*hit_cells(hit), hit_coverage_cell(hit)]))


_known = lru_cache(maxsize=100_000)(cell)  # for the cells that come from the model

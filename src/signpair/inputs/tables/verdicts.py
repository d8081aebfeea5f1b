"""This module filters a table's rows, by `columns.where` and by columns that qualify them.

Such a column holds evidence codes, the qualifier NOT, or a verdict such as yes or no.
"""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import replace
from itertools import compress

from signpair.inputs.labels.evidence import (
    ECO_ID,
    IN_OTHER_FILE,
    NEGATED,
    EvidenceFilter,
    is_evidence,
)
from signpair.inputs.log import InputLog
from signpair.inputs.tables.protein_table import ProteinTable
from signpair.inputs.tables.wide_table import plain_value
from signpair.inputs.text.table import MISSING

MIN_SHARE_OF_CODES = 0.9

_ANSWERS = {
    **dict.fromkeys(["1", "true", "t", "yes", "y"], True),
    **dict.fromkeys(["0", "-1", "false", "f", "no", "n"], False),
}
_VERDICTS = {
    **_ANSWERS,
    **dict.fromkeys(["*", "x", "\N{CHECK MARK}", "ok", "pass", "passed", "accepted"], True),
    **dict.fromkeys(["significant", "positive", "present"], True),
    **dict.fromkeys(["fail", "failed", "rejected", "ns", "not significant"], False),
    **dict.fromkeys(["negative", "absent"], False),
}
_AFFIRMS = re.compile(
    r"(?i)(?:(?:is|has|in)[ _.]?)?(?:member(?:ship)?|value|annotated|annotation|assigned|label|"
    r"class|category|positive|present|true|truth|valid|verdict|keep|included?|belongs|holds)\??"
)
_DENIES = re.compile(r"(?i)(?:is[ _.]?)?(?:not|negated|negation|negative|excluded?|rejected)\??")
# "NOT transcription complex subunit" is a protein's name.
_NEGATION = re.compile(
    r"(?i)(?:\S*\|)?not(?:\|.*|_\w+| (?:enables|involved|located|part|contributes|colocalizes|"
    r"is.active|acts)[\w ]*)?"
)
_ALSO_WORDS = {"ND", "NR", "IC", "EXP"}  # Other columns may hold these evidence codes as words.


def select_rows(
    table: ProteinTable, where: Mapping[str, list[str]], log: InputLog
) -> tuple[ProteinTable, set[int]]:
    """Return the rows that meet every condition, and the columns that the conditions name."""
    columns = set()
    for name, values in where.items():
        columns.add(column := table.find_column(name))
        cells, wanted = table.column(column), set(map(_meaning, values))
        if not (selected := {cell for cell in set(cells) if _meaning(cell) in wanted}):
            held = ", ".join(repr(cell[:30]) for cell, _ in Counter(cells).most_common(5))
            raise table.file.error(
                f"`columns.where` leaves no row, since {table.describe(column)} is never "
                f"{' or '.join(map(repr, values))}. Choose from what it holds: {held}."
            )
        table = keep_rows(
            table, [c in selected for c in cells], "rows left out by `columns.where`", log
        )
    return table, columns


def evidence_column(table: ProteinTable, columns: Iterable[int]) -> int | None:
    """Return the column of evidence codes.

    GO's codes are preferred, as some ECO ids are unknown.
    """
    candidates = [column for column in columns if _holds_evidence(table, column)]
    return min(candidates, key=lambda c: any(map(ECO_ID.match, set(table.column(c)))), default=None)


def qualifier_columns(table: ProteinTable) -> list[int]:
    """Return the columns that qualify each row, and so are not its label."""
    return [
        column
        for column in table.other_columns
        if _holds_evidence(table, column)
        or _verdicts_in(table, column)
        or all(map(_NEGATION.fullmatch, set(table.column(column)) - {""}))
    ]


def with_accepted_evidence(
    table: ProteinTable, column: int, evidence: EvidenceFilter, log: InputLog
) -> ProteinTable:
    cells = table.column(column)
    accepted = [evidence.accepts(cell) for cell in cells]
    evidence.report(table.file, IN_OTHER_FILE, log)
    log.add(table.file, "read", f"evidence codes, from {table.describe(column)}", len(cells))
    lacking = [row.line for row in table.rows if row.get(column).casefold() in MISSING]
    if lacking and not all(compress(accepted, (cell.casefold() in MISSING for cell in cells))):
        reason = "rows left out for lack of an evidence code; `evidence: all` takes them"
        log.add(table.file, "warning", reason, len(lacking), [f"line {lacking[0]}"])
    return _rows(table, accepted)


def without_denied(table: ProteinTable, columns: Sequence[int], log: InputLog) -> ProteinTable:
    """Drop the rows in which one of these columns says NOT, or plainly says no."""
    verdicts_by_column = {
        column: verdicts for column in columns if (verdicts := _verdicts_in(table, column))
    }
    for column in columns:
        cells = table.column(column)
        if negations := set(filter(_NEGATION.fullmatch, set(cells))):
            table = keep_rows(table, [cell not in negations for cell in cells], NEGATED, log)
        elif column in verdicts_by_column:
            table = _apply_verdicts(
                table, column, verdicts_by_column[column], len(columns) == 1, log
            )
    return table


def _apply_verdicts(
    table: ProteinTable, column: int, verdicts: Mapping[str, bool], is_alone: bool, log: InputLog
) -> ProteinTable:
    """Warn of a yes/no column, and drop its no rows only if it is plainly about the label.

    It may as well say something else about the protein, such as `reviewed`.
    """
    heading, cells = table.heading(column), table.column(column)
    denies = bool(_DENIES.fullmatch(heading))
    counts = [verdicts.get(cell, False) != denies for cell in cells]
    good, every = sorted(set(compress(cells, counts))), sorted(set(cells))
    advice = (
        f"Set `columns.where` to {_condition(table, column, good)} to leave them out, "
        f"or to {_condition(table, column, every)} to count them"
    )
    is_plain = denies or _AFFIRMS.fullmatch(heading) or (is_alone and not table.header)
    fate = "are left out" if is_plain else "count as annotations"
    reason = f"rows that {table.describe(column)} seems to reject {fate}. {advice}"
    log.add(table.file, "warning", reason, counts.count(False))
    return _rows(table, counts) if is_plain else table


def _condition(table: ProteinTable, column: int, values: list[str]) -> str:
    """Write a condition for `columns.where`, in YAML."""
    name = repr(heading) if (heading := table.heading(column)).strip("#") else column + 1
    return f"{{{name}: {repr(values[0]) if len(values) == 1 else values}}}"


def _verdicts_in(table: ProteinTable, column: int) -> dict[str, bool]:
    """Return whether each cell says yes, if the column divides the rows into yes and no."""
    cells = set(table.column(column))
    filled = [cell for cell in cells if cell.casefold() not in MISSING]
    if not all(plain_value(cell) in _VERDICTS for cell in filled):
        return {}
    verdicts = {cell: _VERDICTS[plain_value(cell)] for cell in filled}
    has_both = {verdicts.get(cell, False) for cell in cells} == {True, False}
    return verdicts if has_both or _AFFIRMS.fullmatch(table.heading(column)) else {}


def _holds_evidence(table: ProteinTable, column: int) -> bool:
    counts = Counter(table.column(column))
    filled = [cell for cell in counts if cell.casefold() not in MISSING]
    codes = list(filter(is_evidence, filled))
    if "evidence" in table.heading(column).casefold():
        return 2 * _total(counts, codes) > _total(counts, filled)
    telling = {code.upper() for code in codes} - _ALSO_WORDS
    return bool(telling) and _total(counts, codes) >= MIN_SHARE_OF_CODES * _total(counts, filled)


def _total(counts: Counter[str], cells: Collection[str]) -> int:
    return sum(counts[cell] for cell in cells)


def _meaning(cell: str) -> str | bool:
    """Give all spellings of an answer one value, since YAML reads both yes and TRUE as true."""
    return _ANSWERS.get(value, value) if (value := plain_value(cell.strip())) != "-1" else value


def keep_rows(table: ProteinTable, kept: list[bool], reason: str, log: InputLog) -> ProteinTable:
    """Keep the marked rows, and log the others with the reason."""
    lines = [f"line {row.line}" for row, keep in zip(table.rows, kept, strict=True) if not keep]
    log.add(table.file, "skipped", reason, len(lines), lines)
    return _rows(table, kept)


def _rows(table: ProteinTable, kept: list[bool]) -> ProteinTable:
    rows, proteins = compress(table.rows, kept), compress(table.proteins, kept)
    return replace(table, rows=list(rows), proteins=list(proteins))

"""This module matches all the ids of a file to the proteins, and logs how well they match."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from itertools import islice
from typing import TypeVar

from signpair.errors import InputError
from signpair.inputs.ids.index import IdIndex, Match, MatchKind, Positions
from signpair.inputs.log import Action, InputLog
from signpair.inputs.text.file import InputFile

MIN_SHARE_IN_COMMON = 0.5
MAX_SHARE_AMBIGUOUS = 0.05
DISPLACED = "ids left out, which only resemble a protein that another id fits better"
_DOUBTFUL = {MatchKind.CASE: "in another letter case", MatchKind.SYNONYM: "by a synonym"}

Name = TypeVar("Name")


def join_ids(
    file: InputFile, names: Iterable[str], index: IdIndex, log: InputLog
) -> dict[str, Positions]:
    """Return the proteins of each name that has any. The other names are counted in the log."""
    distinct, matches, ambiguous = dict.fromkeys(names), {}, []
    for name in distinct:
        if index.is_clear(match := index.match(name)):
            matches[name] = match
        elif match.proteins:
            ambiguous.append(name)
        else:
            log_unknown(file, name, log)
    joined = without_displaced(matches)
    displaced = [name for name in matches if name not in joined]
    log.add(file, "warning", f"{DISPLACED}. {index.advice_if_unmatched}", len(displaced), displaced)
    log_joined(file, joined.items(), ambiguous, index, log)
    reached = {protein for match in joined.values() for protein in match.proteins}
    check_overlap(file, distinct, len(reached), index, log, index.count_same_origin(reached))
    return {name: match.proteins for name, match in joined.items()}


def without_displaced(matches: dict[Name, Match]) -> dict[Name, Match]:
    """Drop each loose match whose protein has a surer one: the fly's dl is not its Dl."""
    best = {p: m.kind for m in matches.values() if m.kind.is_loose for p in m.proteins}
    if not best:
        return matches
    for match in matches.values():
        best |= {p: match.kind for p in match.proteins if p in best and match.kind < best[p]}
    return {
        name: match
        for name, match in matches.items()
        if not match.kind.is_loose or all(best[p] == match.kind for p in match.proteins)
    }


def log_joined(
    file: InputFile,
    joined: Collection[tuple[str, Match]],
    ambiguous: Sequence[str],
    index: IdIndex,
    log: InputLog,
) -> None:
    """Log the doubtful and the ambiguous matches.

    A loose kind of match is doubtful unless most ids need it, which makes it the file's convention.
    """
    loose: Mapping[MatchKind, list[str]] = {kind: [] for kind in _DOUBTFUL}
    for name, (proteins, kind) in joined:
        log_spelling(file, name, index.ids[proteins[0]], log)
        if len(proteins) > 1:
            log.add(file, "read", "genes with several proteins", examples=[name])
        if kind in loose:
            loose[kind].append(f"{name} = {index.ids[proteins[0]]}")
    for kind, pairs in loose.items():
        if 2 * len(pairs) <= len(joined):
            doubt = f"ids joined only {_DOUBTFUL[kind]}, perhaps to another gene"
            reason = f"{doubt}. {index.advice_if_doubtful}"
            log.add(file, "warning", reason, len(pairs), pairs)
    many = len(ambiguous) > MAX_SHARE_AMBIGUOUS * (len(joined) + len(ambiguous))
    action: Action = "warning" if many else "skipped"
    reason = f"ids left out, which fit several proteins. {index.advice_if_unmatched}"
    log.add(file, action, reason, len(ambiguous), ambiguous)
    if ambiguous and not joined:
        raise file.error(
            f"each of {_first_few(ambiguous)} fits several proteins. {index.advice_if_unmatched}."
        )


def log_unknown(file: InputFile, name: str, log: InputLog) -> None:
    log.add(file, "skipped", "ids that are not among the proteins", examples=[name])


def log_spelling(file: InputFile, name: str, protein: str, log: InputLog) -> None:
    if name != protein:
        log.add(file, "changed", "ids joined to another spelling", examples=[f"{name} = {protein}"])


def check_overlap(
    file: InputFile,
    names: Collection[str],
    common: int,
    index: IdIndex,
    log: InputLog,
    same_origin: int | None = None,
) -> None:
    """Warn if the file and the proteins have few ids in common, and raise if they have none.

    Either side may be a subset of the other, so the smaller one sets the expectation. A file may be
    about one species of many, so `same_origin` can replace the number of proteins.
    """
    if common == 0:
        raise no_ids_in_common(file, names, index)
    if common < MIN_SHARE_IN_COMMON * min(len(names), same_origin or len(index)):
        sides = [f"this file has {_first_few(names)}", f"the proteins are {_first_few(index.ids)}"]
        reason = "few ids in common with the proteins"
        log.add(
            file,
            "warning",
            reason,
            common,
            [*sides, index.advice_if_unmatched],
            kind="few_ids_in_common",
        )


def no_ids_in_common(file: InputFile, names: Iterable[str], index: IdIndex) -> InputError:
    if not (examples := _first_few(filter(None, names))):
        return file.error(
            "has no ids to match to the proteins. Check that it has rows of data, and that they "
            f"name proteins such as {_first_few(index.ids)}."
        )
    return file.error(
        f"no id in common with the proteins. This file has {examples}; the proteins "
        f"are {_first_few(index.ids)}. {index.advice_if_unmatched}."
    )


def _first_few(names: Iterable[str]) -> str:
    return ", ".join(repr(name[:60]) for name in islice(names, 4))

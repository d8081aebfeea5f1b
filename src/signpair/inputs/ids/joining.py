"""Joining all the ids of a file to the proteins, and giving an account of it."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from itertools import islice
from typing import TypeVar

from signpair.errors import InputError
from signpair.inputs.ids.index import How, IdIndex, Match, Positions
from signpair.inputs.log import Action, InputLog
from signpair.inputs.text.file import InputFile

MIN_SHARE_IN_COMMON = 0.5
MAX_SHARE_AMBIGUOUS = 0.05
TAKEN = "ids left out, which only resemble a protein that another id fits better"
_DOUBTFUL = {How.CASE: "in another letter case", How.SYNONYM: "by a synonym"}

Name = TypeVar("Name")


def join_ids(
    file: InputFile, names: Iterable[str], index: IdIndex, log: InputLog
) -> dict[str, Positions]:
    """The proteins of each name that has any. The other names are counted in the log."""
    distinct, matches, ambiguous = dict.fromkeys(names), {}, []
    for name in distinct:
        if index.is_clear(match := index.fitting(name)):
            matches[name] = match
        elif match.proteins:
            ambiguous.append(name)
        else:
            log_unknown(file, name, log)
    joined = without_displaced(matches)
    displaced = [name for name in matches if name not in joined]
    log.add(file, "warning", f"{TAKEN}. {index.remedy}", len(displaced), displaced)
    log_joined(file, joined.items(), ambiguous, index, log)
    reached = {protein for match in joined.values() for protein in match.proteins}
    check_overlap(file, distinct, len(reached), index, log, index.peers(reached))
    return {name: match.proteins for name, match in joined.items()}


def without_displaced(matches: dict[Name, Match]) -> dict[Name, Match]:
    """A loose match gives way to any surer one for the same protein: dl is not Dl."""
    best = {p: m.how for m in matches.values() if m.how.is_loose for p in m.proteins}
    if not best:
        return matches
    for match in matches.values():
        best |= {p: match.how for p in match.proteins if p in best and match.how < best[p]}
    return {
        name: match
        for name, match in matches.items()
        if not match.how.is_loose or all(best[p] == match.how for p in match.proteins)
    }


def log_joined(
    file: InputFile,
    joined: Collection[tuple[str, Match]],
    ambiguous: Sequence[str],
    index: IdIndex,
    log: InputLog,
) -> None:
    """A loose way is in doubt unless most ids take it, which makes it the file's convention."""
    loose: Mapping[How, list[str]] = {how: [] for how in _DOUBTFUL}
    for name, (proteins, how) in joined:
        log_spelling(file, name, index.ids[proteins[0]], log)
        if len(proteins) > 1:
            log.add(file, "read", "genes with several proteins", examples=[name])
        if how in loose:
            loose[how].append(f"{name} = {index.ids[proteins[0]]}")
    for how, pairs in loose.items():
        if 2 * len(pairs) <= len(joined):
            reason = f"ids joined only {_DOUBTFUL[how]}, perhaps to another gene. {index.verdict}"
            log.add(file, "warning", reason, len(pairs), pairs)
    many = len(ambiguous) > MAX_SHARE_AMBIGUOUS * (len(joined) + len(ambiguous))
    action: Action = "warning" if many else "skipped"
    reason = f"ids left out, which fit several proteins. {index.remedy}"
    log.add(file, action, reason, len(ambiguous), ambiguous)
    if ambiguous and not joined:
        raise file.error(f"each of {_first_few(ambiguous)} fits several proteins. {index.remedy}.")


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
    peers: int | None = None,
) -> None:
    """Either side may be a subset of the other, so the smaller one sets the expectation.

    A file may be about one species of many, so `peers` can stand for the number of proteins.
    """
    if common == 0:
        raise no_ids_in_common(file, names, index)
    if common < MIN_SHARE_IN_COMMON * min(len(names), peers or len(index)):
        sides = [f"this file has {_first_few(names)}", f"the proteins are {_first_few(index.ids)}"]
        reason = "few ids in common with the proteins"
        log.add(file, "warning", reason, common, [*sides, index.remedy], kind="few_ids_in_common")


def no_ids_in_common(file: InputFile, names: Iterable[str], index: IdIndex) -> InputError:
    return file.error(
        f"no id in common with the proteins. This file has {_first_few(names)}; the proteins "
        f"are {_first_few(index.ids)}. {index.remedy}."
    )


def _first_few(names: Iterable[str]) -> str:
    return ", ".join(repr(name[:60]) for name in islice(names, 4))

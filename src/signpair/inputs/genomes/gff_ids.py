"""This module tells apart the features of a GFF3 file that share an id by mistake."""

from collections.abc import Sequence

from signpair.data.genome import GffLine, UniqueNames


def separate_repeated_ids(lines: Sequence[GffLine]) -> list[str]:
    """Number the repeats in place, and return the ids that were repeated.

    Lines may share an id only if they are parts of one feature. Files that were joined from
    several contigs or gene finders often break that rule.
    """
    names = UniqueNames()
    new_ids: dict[tuple[str, ...], str] = {}
    parents: dict[tuple[str, ...], str] = {}
    for line in lines:
        if given := line.id:
            key = (given, line.contig, line.source, line.type, *line.parents)
            if key not in new_ids:
                new_ids[key] = names.take(given)
            line.attributes["ID"] = [new_ids[key]]
            parents.setdefault((given, line.contig, line.source), new_ids[key])
            parents.setdefault((given, line.contig), new_ids[key])
    for line in lines:
        if line.parents:
            line.attributes["Parent"] = [
                parents.get((name, line.contig, line.source))
                or parents.get((name, line.contig), name)
                for name in line.parents
            ]
    return [key[0] for key, new_id in new_ids.items() if new_id != key[0]]

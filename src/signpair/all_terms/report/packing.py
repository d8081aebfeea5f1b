"""The data of the protein search, as compressed lines of JSON. all_terms/data.js unpacks it.

Reasons take most of the room, so they are kept apart, and unpacked only when one is asked for.
"""

import base64
import json
import zlib
from collections.abc import Callable, Iterable, Iterator, Sequence

from signpair.all_terms.aspect import Aspect
from signpair.all_terms.report.coverage import specific_terms
from signpair.data.headers import readable_name
from signpair.data.labels import Labels, Term
from signpair.model.results import Hit, Neighbour, Prediction, Result
from signpair.report import wording

# Compressed bytes. Base64 adds a third, and the whole page must stay under 15 MB.
ROOM_FOR_CALLS, ROOM_FOR_REASONS = 3_400_000, 7_000_000
LISTED = 3  # hits in each sum, which come largest first; the rest are added up
NAME_LENGTH = 120


class Lines:
    def __init__(self) -> None:
        self._compressor, self._packed = zlib.compressobj(), bytearray()
        self.count = 0

    @property
    def size(self) -> int:
        """Short by what the compressor still holds, which is some tens of kilobytes."""
        return len(self._packed)

    def add(self, *values: object) -> int:
        """The number of the new line."""
        line = json.dumps(values, separators=(",", ":"), allow_nan=False)
        self._packed += self._compressor.compress(f"{line}\n".encode())
        self.count += 1
        return self.count - 1

    def base64(self) -> str:
        return base64.b64encode(self._packed + self._compressor.copy().flush()).decode()


class Packer:
    """Line n of `reasons` belongs to line n of `proteins`. Both refer to the others by number."""

    def __init__(self, labels: Labels, aspects: Sequence[Aspect], threshold: float) -> None:
        self.proteins, self.terms, self.reasons, self.hits = (Lines() for _ in range(4))
        self.offered = 0
        self._threshold, self._parents = threshold, labels.ontology.parents
        self._by_id = {term.id: term for term in labels.terms}
        self._aspects = {term.key: n for n, aspect in enumerate(aspects) for term in aspect.terms}
        self._specific = {labels.terms[t].key for each in aspects for t in specific_terms(each)}
        self._term_lines: dict[str, int] = {}
        self._hit_lines: dict[str, int] = {}

    def passing(self, results: Iterable[Result], *, own: bool) -> Iterator[Result]:
        """Packs the results as they go by, for as long as there is room."""
        for result in results:
            self.offered += 1
            if self.proteins.size + self.terms.size < ROOM_FOR_CALLS:
                self._add_protein(result, own)
                if self.reasons.size + self.hits.size < ROOM_FOR_REASONS:
                    self._add_reasons(result)
            yield result

    def _add_protein(self, result: Result, own: bool) -> None:
        calls, hit = result.predictions, result.best_hit
        self.proteins.add(
            result.protein,
            readable_name(result.description)[:NAME_LENGTH],
            int(own),
            result.note,
            hit and [hit.id, hit.name[:NAME_LENGTH], *_alignment(hit)],
            [self._term(call.term) for call in calls],
            [float(wording.probability(call.probability or 0, self._threshold)) for call in calls],
        )

    def _term(self, term: Term) -> int:
        """Its ancestors get lines too, so that a search for one finds the calls below it."""
        waiting = [term]
        lines, new = self._term_lines, []
        while waiting:
            if (each := waiting.pop()).key not in lines:
                lines[each.key] = len(lines)
                new.append(each)
                waiting += self._parents_of(each)
        for each in new:
            parents = [lines[parent.key] for parent in self._parents_of(each)]
            specific = int(each.key in self._specific)
            self.terms.add(each.key, each.name, self._aspects[each.key], specific, parents)
        return lines[term.key]

    def _parents_of(self, term: Term) -> list[Term]:
        return [self._by_id[id] for id in self._parents.get(term.id, ()) if id in self._by_id]

    def _add_reasons(self, result: Result) -> None:
        """A protein's calls share most of their hits, so each is described once."""
        hits: dict[tuple[object, ...], int] = {}

        def number(hit: Hit | Neighbour) -> int:
            facts = _alignment(hit) if isinstance(hit, Hit) else [wording.ground(hit)]
            return hits.setdefault((self._hit(hit), *facts), len(hits))

        sums = [_sum(call, number) for call in result.predictions]
        self.reasons.add(list(hits), sums)

    def _hit(self, hit: Hit | Neighbour) -> int:
        if hit.id not in self._hit_lines:
            self._hit_lines[hit.id] = self.hits.add(hit.id, hit.name[:NAME_LENGTH])
        return self._hit_lines[hit.id]


def _sum(call: Prediction, number: Callable[[Hit | Neighbour], int]) -> list[object]:
    """The best hit with the term; the baseline, the head and the other hits; then those listed."""
    reasons, head = call.reasons, call.reasons.head or 0
    listed = [entry for entry in reasons.evidence[:LISTED] if _hundredths(entry.contribution)]
    unlisted = sum(entry.contribution for entry in reasons.evidence[len(listed) :])
    shares = reasons.baseline or 0, head, (reasons.unlisted or 0) + unlisted
    packed: list[object] = [call.best_hit and number(call.best_hit), *map(_hundredths, shares)]
    for entry in listed:
        packed += number(entry.protein), int(entry.positive), _hundredths(entry.contribution)
    return packed


def _alignment(hit: Hit) -> list[object]:
    return [f"{hit.evalue:.2g}", round(100 * hit.identity), round(100 * hit.coverage)]


def _hundredths(log_odds: float) -> int:
    return round(100 * log_odds)

"""The data of the protein browser, which lets a reader search a page's proteins and their calls.

A page adds its results to a `Browser`, and passes that to the macro in browser.html.j2. The script
templates/predictions/data.js unpacks the lines, and names their fields in the order used here. Each
number is rounded here, once, to the digits that the page shows.
"""

import re
from collections import Counter
from collections.abc import Sequence
from typing import Literal, NamedTuple

from signpair.data.headers import gene_name, readable_name
from signpair.model.results import Evidence, Hit, Neighbour, Prediction, Result
from signpair.report import wording
from signpair.report.packed_lines import PackedLines

# The rooms are in compressed bytes. Base64 adds a third, and a full page has about 15 MB.
ROOM_FOR_RESULTS = 10_200_000
ROOM_FOR_REASONS = 7_300_000  # This is a part of the room for results.
ROOM_FOR_LABELLED = 1_000_000

NAME_LENGTH = 120
BRIEF_EVIDENCE = 3  # A brief reason lists this many training proteins, and adds up the rest.

_GENE_SYMBOL = re.compile(r"[A-Za-z]{2}.*\d.*|[a-z]{3}[A-Z]")  # RAD51 or recA, but not DNA or 60S

ProteinSet = Literal["queries", "unlabelled"]


class BrowserTerm(NamedTuple):
    """A search for a term also finds the calls of the terms below it."""

    key: str
    name: str
    aspect: int = 0  # a position in the browser's aspects
    is_broad: bool = False
    parents: Sequence[int] = ()  # positions in the browser's terms


class Label(NamedTuple):
    """A labelled protein is known to have a term, or was given it while it was held out."""

    term: int  # a position in the browser's terms
    is_known: bool = True
    held_out_probability: float | None = None


class Browser:
    """A browser packs proteins for as long as it has room, and counts all that it was offered.

    Reasons take most of the room. They are kept apart, so that the page unpacks them only when a
    reader opens one. Line n of `reasons` belongs to line n of `proteins`.
    """

    def __init__(
        self,
        terms: Sequence[BrowserTerm],
        threshold: float,
        *,
        aspects: Sequence[str] = (),
        brief_reasons: bool = False,
    ) -> None:
        """`threshold` is the probability that a call needs. Brief reasons suit whole genomes."""
        self.aspects = aspects
        self.decimals = 2 if brief_reasons else 3  # of log-odds
        self.has_broad_terms = any(term.is_broad for term in terms)
        self.offered: Counter[str] = Counter()  # proteins, by their set or as "labelled"
        self.terms = PackedLines()
        self.proteins = PackedLines()
        self.reasons = PackedLines()
        self.labelled = PackedLines()
        self.hit_names = PackedLines()
        self._threshold = threshold
        self._brief_reasons = brief_reasons
        self._term_lines = {term.key: self.terms.add(*term) for term in terms}
        self._hit_name_lines: dict[str, int] = {}

    def add_result(
        self, result: Result, protein_set: ProteinSet, labelled_in: Sequence[int] = ()
    ) -> None:
        """Add a protein's predictions. It has none in the aspects that it is `labelled_in`."""
        self.offered[protein_set] += 1
        reasons_size = self.reasons.size + self.hit_names.size
        if self.terms.size + self.proteins.size + reasons_size < ROOM_FOR_RESULTS:
            self._add_protein(result, protein_set, labelled_in)
            if reasons_size < ROOM_FOR_REASONS:
                self._add_reasons(result)

    def add_labelled(
        self, protein: str, description: str, labels: Sequence[Label], note: str = ""
    ) -> None:
        """Add a training protein, so that a search for it shows why it has no predictions."""
        self.offered["labelled"] += 1
        if self.labelled.size < ROOM_FOR_LABELLED:
            packed = [
                (label.term, int(label.is_known), self._probability(label.held_out_probability))
                for label in labels
            ]
            self.labelled.add(protein, *_name_and_gene(description), note, packed)

    def _add_protein(
        self, result: Result, protein_set: ProteinSet, labelled_in: Sequence[int]
    ) -> None:
        """A protein's predictions share most of their hits, so each hit is listed once."""
        best_hits = [result.best_hit, *(prediction.best_hit for prediction in result.predictions)]
        hits = {hit.id: hit for hit in best_hits if hit}
        positions = {hit_id: position for position, hit_id in enumerate(hits)}
        closest, *by_term = (positions[hit.id] if hit else None for hit in best_hits)
        self.proteins.add(
            result.protein,
            *_name_and_gene(result.description),
            result.note,
            protein_set,
            labelled_in,
            int(result.homologue is not None),
            [self._hit(hit) for hit in hits.values()],
            closest,
            list(map(self._prediction, result.predictions, by_term)),
        )

    def _prediction(self, prediction: Prediction, hit: int | None) -> tuple[object, ...]:
        term = self._term_lines[prediction.term.key]
        probability = self._probability(prediction.probability)
        return term, probability, int(prediction.call), hit, prediction.note

    def _hit(self, hit: Hit) -> tuple[object, ...]:
        percentages = round(100 * hit.identity), round(100 * hit.coverage)
        return self._hit_name_line(hit), f"{hit.evalue:.2g}", *percentages

    def _add_reasons(self, result: Result) -> None:
        """A protein's reasons share most of their training proteins, so each is listed once."""
        neighbours: dict[str, Neighbour] = {}
        listed = [self._listed(prediction) for prediction in result.predictions]
        for evidence in listed:
            neighbours.update((entry.protein.id, entry.protein) for entry in evidence)
        positions = {protein: position for position, protein in enumerate(neighbours)}
        self.reasons.add(
            [self._neighbour(neighbour) for neighbour in neighbours.values()],
            [
                self._reason(prediction, evidence, positions)
                for prediction, evidence in zip(result.predictions, listed, strict=True)
            ],
        )

    def _listed(self, prediction: Prediction) -> list[Evidence]:
        """Return the evidence that gets rows of its own. The largest contributions come first."""
        evidence = prediction.reasons.evidence
        if self._brief_reasons:
            return [entry for entry in evidence[:BRIEF_EVIDENCE] if self._units(entry.contribution)]
        return evidence

    def _neighbour(self, neighbour: Neighbour) -> tuple[object, ...]:
        packed = self._hit_name_line(neighbour), wording.evalue_and_links(neighbour)
        return packed if self._brief_reasons else (*packed, f"{neighbour.score:.7g}")

    def _reason(
        self, prediction: Prediction, listed: list[Evidence], positions: dict[str, int]
    ) -> list[int | None] | None:
        """Pack the sum that gives the log-odds, with three values for each listed protein."""
        reasons = prediction.reasons
        if reasons.unlisted is None:
            return None
        left_out = sum(entry.contribution for entry in reasons.evidence[len(listed) :])
        log_odds = prediction.log_odds, reasons.baseline, reasons.head, reasons.unlisted + left_out
        packed = [self._term_lines.get(prediction.via), *map(self._units, log_odds)]
        for entry in listed:
            contribution = self._units(entry.contribution)
            packed += [positions[entry.protein.id], int(entry.positive), contribution]
        return packed

    def _hit_name_line(self, hit: Hit | Neighbour) -> int:
        if hit.id not in self._hit_name_lines:
            self._hit_name_lines[hit.id] = self.hit_names.add(hit.id, hit.name[:NAME_LENGTH])
        return self._hit_name_lines[hit.id]

    def _probability(self, value: float | None) -> float | None:
        return None if value is None else wording.rounded_probability(value, self._threshold)

    def _units(self, log_odds: float | None) -> int | None:
        """Count log-odds in units of their last decimal, since whole numbers take less room."""
        return None if log_odds is None else round(log_odds * 10.0**self.decimals)


def _name_and_gene(description: str) -> tuple[str, str]:
    """Return a protein's readable name, and its gene symbol if the description seems to have one.

    >>> _name_and_gene("RAD51 recombinase"), _name_and_gene("DNA ligase")
    (('RAD51 recombinase', 'RAD51'), ('DNA ligase', ''))
    """
    name = readable_name(description)[:NAME_LENGTH]
    first_word = name.partition(" ")[0]
    guess = first_word if _GENE_SYMBOL.fullmatch(first_word) else ""
    return name, gene_name(description) or guess

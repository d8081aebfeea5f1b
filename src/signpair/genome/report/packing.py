"""The data of a genome's protein browser.

templates/annotations/data.js unpacks the lines, and names their fields in the order used here.
"""

from collections.abc import Sequence

from signpair.data.annotation import AlignedHit, Annotation, Call
from signpair.data.ontology import Ontology
from signpair.genome.report.terms import calls_of
from signpair.report.browser import BrowserTerm
from signpair.report.packed_lines import PackedLines
from signpair.report.wording import rounded_probability


class PackedGenome:
    """Line n of `details` belongs to line n of `proteins`.

    Details take most of the room, so the page unpacks them only when a reader opens a protein.
    """

    def __init__(self, terms: Ontology, aspects: Sequence[str], threshold: float) -> None:
        """`threshold` is the probability that a call needs."""
        self.terms = PackedLines()
        self.proteins = PackedLines()
        self.details = PackedLines()
        self.hit_names = PackedLines()
        self._threshold = threshold
        self._term_lines = {term: line for line, term in enumerate(terms.names)}
        self._hit_name_lines: dict[str, int] = {}
        for term, name in terms.names.items():
            parents = [self._term_lines[parent] for parent in terms.parents[term]]
            aspect = aspects.index(terms.aspects[term])
            self.terms.add(*BrowserTerm(term, name, aspect, parents=parents))

    def add(self, annotation: Annotation) -> None:
        calls, hits = calls_of(annotation), [self._hit(hit) for hit in annotation.hits]
        probability = annotation.product_probability
        self.proteins.add(
            annotation.protein,
            annotation.locus,
            annotation.length,
            annotation.product,
            None if probability is None else rounded_probability(probability, self._threshold),
            annotation.gene,
            annotation.given_product,
            annotation.note,
            [self._call(call) for call in calls],
            hits[0] if hits else None,
        )
        self.details.add(hits[1:], [(call.supporters, call.note) for call in calls])

    def _call(self, call: Call) -> tuple[int, float, bool | None]:
        probability = rounded_probability(call.probability, self._threshold)
        return self._term_lines[call.id], probability, call.by_experiment

    def _hit(self, hit: AlignedHit) -> tuple[object, ...]:
        if hit.id not in self._hit_name_lines:
            self._hit_name_lines[hit.id] = self.hit_names.add(hit.id, hit.name)
        return (
            self._hit_name_lines[hit.id],
            f"{hit.evalue:.2g}",
            round(hit.identity, 3),
            *hit.query_range,
            *hit.hit_range,
            hit.hit_length,
        )

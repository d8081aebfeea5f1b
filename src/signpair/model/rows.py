"""One query's rows: each has a term's probability, and the hits and reasons behind it."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import compress

from scipy.special import expit

from signpair.arrays import Bools, Ints, distinct
from signpair.data.kinds import kinds_of
from signpair.data.notes import Note
from signpair.data.similarities import Range
from signpair.errors import listed
from signpair.model.caveats import call_notes
from signpair.model.classifier import Scores
from signpair.model.evidence import Explainer, main_sources
from signpair.model.homologues import Homologues
from signpair.model.lookup import have_by_experiment, have_terms
from signpair.model.request import Request
from signpair.model.results import Hit, Prediction
from signpair.model.trained import TrainedModel

SUPPORTERS = 5  # hits of each row


@dataclass(frozen=True, eq=False)
class RowMaker:
    """It makes one query's rows, with as much of their reasons as the request asks for."""

    model: TrainedModel
    request: Request
    homologues: Homologues | None  # None where no source has E-values
    explainer: Explainer
    precision: float
    regions: Sequence[Range]
    protein_notes: Sequence[Note]

    def predictions(
        self, number: int, scores: Scores, entries: Ints, calls: Bools
    ) -> list[Prediction]:
        """Make the rows for some entries of the scores of one group."""
        homologues, group = self.homologues, self.model.labels.groups[number]
        homologue = homologues.any(group.votes(homologues.candidates)) if homologues else None
        predictions = self._plain_rows(scores, entries, calls, homologue)
        if scores.regions is not None:
            for prediction, region in zip(predictions, scores.regions[entries], strict=True):
                prediction.region = self.regions[region]
        if self.request.detail != "none":
            self._add_hits(predictions, scores.terms[entries])
            self._add_experiments(list(compress(predictions, calls)), scores.terms[entries[calls]])
            self._add_reasons(predictions, scores, entries)
        return predictions

    def _plain_rows(
        self, scores: Scores, entries: Ints, calls: Bools, homologue: bool | None
    ) -> list[Prediction]:
        """Make rows that have no hits or reasons yet."""
        terms, log_odds = self.model.labels.terms, scores.log_odds[entries]
        columns = (
            scores.terms[entries].tolist(),
            expit(log_odds).tolist(),
            log_odds.tolist(),
            calls.tolist(),
            scores.terms[scores.origins[entries]].tolist(),
        )
        return [
            Prediction(
                terms[term],
                probability,
                term_log_odds,
                call,
                "" if origin == term else terms[origin].key,
                homologue,
            )
            for term, probability, term_log_odds, call, origin in zip(*columns, strict=True)
        ]

    def _add_hits(self, predictions: list[Prediction], terms: Ints) -> None:
        """Give each row the best significant hits that have its term."""
        if not (homologues := self.homologues):
            return
        ids, spell = self.model.reference.ids, self.request.spell
        ontology = self.model.labels.ontology
        count = SUPPORTERS if self.request.detail in ("supporters", "genome") else 1
        known: dict[bytes, tuple[Hit | None, list[str]]] = {}  # an ancestor often has the same hits
        having = have_terms(self.model.labels, homologues.candidates, terms)
        for prediction, have_term in zip(predictions, having, strict=True):
            if (key := have_term.tobytes()) not in known:
                best = homologues.best(have_term, count)
                hit = homologues.hit(best[0]) if best else None
                known[key] = hit, [spell(ids[protein]) for protein in best]
            prediction.best_hit, prediction.supporters = known[key]
            if prediction.call:
                prediction.notes = call_notes(
                    prediction, homologues, have_term, ontology, self.protein_notes
                )

    def _add_experiments(self, calls: list[Prediction], terms: Ints) -> None:
        """Say whether a significant hit has each term by experiment. Only GO's labels tell."""
        if not (self.homologues and calls and kinds_of([calls[0].term]) == ["go"]):
            return
        having = have_by_experiment(self.model.labels, self.homologues.candidates, terms)
        if having is not None:
            for call, answer in zip(calls, self.homologues.any_of_each(having), strict=True):
                call.by_experiment = bool(answer)

    def _add_reasons(self, predictions: list[Prediction], scores: Scores, entries: Ints) -> None:
        """Give the rows any contributions that are printed, and say what hitless calls rest on.

        A row shows the reasons of the term from which the hierarchy took its probability.
        """
        classifier, detail = self.model.classifier, self.request.detail
        are_printed = detail in ("contributions", "alignments")
        may_get_notes = bool(classifier.head_sources or classifier.networks)  # the sources to name
        need_notes = [may_get_notes and row.call and not row.best_hit for row in predictions]
        origins = scores.origins[entries]
        explained = distinct(origins if are_printed else origins[need_notes])
        if not len(explained):
            return
        contributions = scores.explain(explained)
        places = explained.searchsorted(origins).tolist()
        if are_printed:
            terms, aligned = scores.terms[explained], detail == "alignments"
            reasons = self.explainer.reasons(contributions, terms, aligned=aligned)
            for prediction, place in zip(predictions, places, strict=True):
                prediction.reasons = reasons[place]
        for prediction, place in compress(zip(predictions, places, strict=True), need_notes):
            sources = main_sources(contributions, place, classifier.head_sources)
            # A baseline above the precision would give the call to any protein.
            if sources and expit(contributions.baselines[place]) < self.precision:
                prediction.notes = (Note("no_hit", listed(sources)),)

"""The fits inside the saved model, as the rows of tables/model.tsv."""

import math
from collections.abc import Iterator, Sequence

from signpair.all_terms.aspect import Aspect
from signpair.all_terms.classifier import AllTerms
from signpair.chosen.fit import Fit
from signpair.chosen.per_term import PerTerm
from signpair.data.labels import Labels
from signpair.methods import ENSEMBLE, MethodKey
from signpair.model.model import Model

HEADER = ("category", *MethodKey._fields, "lambda_n", "gap", "converged", "weight", "threshold")
COMBINER_HEADER = ("aspect", "member", "weight", "gap")


def model_rows(
    model: Model, fits: Sequence[Sequence[Fit]], tol: float
) -> Iterator[tuple[object, ...]]:
    """For each term its members, then the ensemble. `fits` are by member, then by group.

    With networks, the weights are those for a protein that has partners.
    """

    def certified(gap: float) -> tuple[float, bool | None]:
        return gap, None if math.isnan(gap) else gap <= tol

    assert isinstance(model.classifier, PerTerm)
    members, cases = model.classifier.members, model.classifier.cases
    groups = enumerate(model.labels.groups)
    places = sorted((term, g, n) for g, group in groups for n, term in enumerate(group.terms))
    for term, g, n in places:
        category, ensemble = model.labels.terms[term].key, cases(g)[-1]
        own_share = ensemble.sharing.weights[n, n] if ensemble.sharing else 1
        for member, by_group, weight in zip(members, fits, ensemble.weights[n], strict=True):
            fit = by_group[g]
            lambda_n, gap = fit.grid[fit.chosen[n]], fit.gaps[n, fit.chosen[n]]
            yield category, *member.key, lambda_n, *certified(gap), own_share * weight, None
        yield category, *ENSEMBLE, None, *certified(ensemble.gaps[n]), None, model.precision


def combiner_rows(classifier: AllTerms, labels: Labels) -> Iterator[tuple[object, ...]]:
    """For a model of all terms: each aspect's members."""
    combiners = [c.linked for c in classifier.network_combiners] or classifier.combiners
    titles = {voter.name: voter.title for voter in classifier.voters}
    for group, combiner in zip(labels.groups, combiners, strict=True):
        for member, weight in combiner.weights.items():
            yield Aspect(labels, group).name, titles.get(member, member), weight, combiner.gap

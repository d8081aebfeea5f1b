"""The fits inside the saved model, as the rows of tables/model.tsv."""

import math
from collections.abc import Iterator, Sequence

from signpair.api.model import Model
from signpair.chosen.fit import Fit
from signpair.chosen.per_term import PerTerm
from signpair.methods import ENSEMBLE, MethodKey

HEADER = ("category", *MethodKey._fields, "lambda_n", "gap", "converged", "weight", "threshold")


def model_rows(
    model: Model, fits: Sequence[Sequence[Fit]], tol: float
) -> Iterator[tuple[object, ...]]:
    """List each term's members, and then its ensemble. `fits` are by member, then by group.

    With networks, the weights are those for a protein that has partners.
    """

    def certified(gap: float) -> tuple[float, bool | None]:
        return gap, None if math.isnan(gap) else gap <= tol

    assert isinstance(model.classifier, PerTerm)
    members, by_status = model.classifier.members, model.classifier.ensembles_by_status
    groups = enumerate(model.labels.groups)
    places = sorted((term, g, n) for g, group in groups for n, term in enumerate(group.terms))
    for term, g, n in places:
        category, ensemble = model.labels.terms[term].key, by_status(g)[-1]
        own_share = ensemble.sharing.weights[n, n] if ensemble.sharing else 1
        for member, by_group, weight in zip(members, fits, ensemble.weights[n], strict=True):
            fit = by_group[g]
            lambda_n, gap = fit.grid[fit.chosen[n]], fit.gaps[n, fit.chosen[n]]
            yield category, *member.key, lambda_n, *certified(gap), own_share * weight, None
        yield category, *ENSEMBLE, None, *certified(ensemble.gaps[n]), None, model.precision

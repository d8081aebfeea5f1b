"""The trained model: all that it takes to annotate a protein."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, NamedTuple, cast

import numpy as np

from signpair.arrays import Bools, Ints
from signpair.evaluation.cohorts import Cohort
from signpair.evaluation.splits import FINAL
from signpair.inputs.types import Proteins
from signpair.models.ensemble import Ensemble
from signpair.models.method import Explainable
from signpair.similarity.scoring import Scoring
from signpair.similarity.statistics import KarlinAltschul
from signpair.variants import ALIGNED, Variant

if TYPE_CHECKING:  # it loads scikit-learn, which predicting does not need
    from signpair.evaluation.protocol import Outcome


@dataclass(frozen=True)
class Alignment:
    """A source whose scores can be computed for any protein."""

    scoring: Scoring
    statistics: KarlinAltschul | None


@dataclass(frozen=True)
class ReadyScores:
    """A source that came as a matrix, and so knows only the dataset's own proteins."""


SourceKind = Alignment | ReadyScores


class Member(NamedTuple):
    source: str
    scorer: Explainable  # an output for each category of its panel


class Target(NamedTuple):
    """A category, and the ensemble that decides it."""

    key: str
    name: str
    ensemble: Ensemble  # a weight for each member of its panel


@dataclass(frozen=True)
class Panel:
    """What was learnt from one cohort: categories that share their training proteins."""

    targets: list[Target]
    training: Ints  # positions in `Model.ids`
    labels: Bools  # a row for each target, a column for each training protein
    members: list[Member]


@dataclass(frozen=True)
class Model:
    ids: list[str]  # of the proteins that train any panel
    sequences: list[str] | None
    sources: dict[str, SourceKind]
    panels: list[Panel]
    settings: dict[str, Any]  # for the record: no prediction depends on them

    @property
    def targets(self) -> list[Target]:
        return [target for panel in self.panels for target in panel.targets]


def build_model(
    proteins: Proteins,
    cohorts: Sequence[Cohort],
    members: Mapping[Variant, Sequence["Outcome"]],
    ensembles: Sequence["Outcome"],
    *,
    scoring: Scoring,
    statistics: KarlinAltschul | None,
    settings: Mapping[str, Any],
) -> Model:
    """Gather the final fits, an outcome for each cohort. `members` is in the ensembles' order."""
    kept = np.unique(np.concatenate([cohort.splits[FINAL].train for cohort in cohorts]))
    panels = [
        _panel(cohort, kept, {variant: fits[n] for variant, fits in members.items()}, ensembles[n])
        for n, cohort in enumerate(cohorts)
    ]
    sources: dict[str, SourceKind] = {
        source: Alignment(scoring, statistics) if source == ALIGNED else ReadyScores()
        for source, _, _ in members
    }
    sequences = proteins.sequences and [proteins.sequences[i] for i in kept]
    return Model([proteins.ids[i] for i in kept], sequences, sources, panels, dict(settings))


def _panel(
    cohort: Cohort, kept: Ints, members: Mapping[Variant, "Outcome"], stacked: "Outcome"
) -> Panel:
    train = cohort.splits[FINAL].train
    decided = zip(cohort.categories, stacked.ensembles, strict=True)
    return Panel(
        [Target(category.key, category.name, ensemble) for category, ensemble in decided],
        np.searchsorted(kept, train),
        cohort.labels(train),
        [Member(variant.source, cast(Explainable, fit.scorer)) for variant, fit in members.items()],
    )

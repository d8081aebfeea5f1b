"""Reads the work files that a model of all terms is fitted on."""

from collections.abc import Sequence

from signpair import archive
from signpair.all_terms.training_data import TrainingData
from signpair.data.labels import Labels
from signpair.files import StrPath
from signpair.jobs.work_files import load_similarities, load_sources, load_taxonomy


def load_training_data(
    labels: StrPath,
    taxonomy: StrPath,
    search: StrPath,
    other_sources: Sequence[StrPath],
    their_scores: Sequence[StrPath],
) -> TrainingData:
    others = load_sources(other_sources)
    return TrainingData(
        labels=archive.load(Labels, labels).without_unlabelled(),
        taxonomy=load_taxonomy(taxonomy),
        sources=load_sources([search]) | others,
        reference_features=load_similarities(others, their_scores),
    )

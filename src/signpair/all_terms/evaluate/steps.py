"""Fits a model of all terms without the held-out proteins, and measures it on a sample of them."""

from collections.abc import Iterator
from dataclasses import replace

from signpair.align.hits import Hits
from signpair.all_terms.evaluate import aspect_tables
from signpair.all_terms.evaluate.held_out_sample import Scored, score_sample
from signpair.all_terms.samples import Sample
from signpair.all_terms.training_data import TrainingData
from signpair.data.labels import Labels

Table = tuple[tuple[str, ...], Iterator[tuple[object, ...]]]  # a header and rows


def evaluate(
    training_data: TrainingData,
    training: tuple[Sample, Hits],
    test: tuple[Sample, Hits],
    independent: Labels | None,
    precision: float,
) -> dict[str, Table]:
    """Return the tables by name. With `independent` labels, a second trial uses only those."""

    def trial(data: TrainingData) -> list[Scored]:
        return list(score_sample(data, data.fit(*training), *test))

    trials = [trial(training_data)]
    if independent and independent.terms:
        trials.append(trial(replace(training_data, labels=independent)))
    tables = {name: _table(name, trials[0], precision) for name in aspect_tables.TABLES}
    networks = aspect_tables.network_rows(trials, precision)
    return tables | {"networks": (aspect_tables.NETWORK_HEADER, networks)}


def _table(name: str, aspects: list[Scored], precision: float) -> Table:
    header, rows_of = aspect_tables.TABLES[name]
    return header, (row for scored in aspects for row in rows_of(scored, precision))

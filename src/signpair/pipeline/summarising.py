"""The stage that measures every fit and writes the tables."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import asdict
from functools import cache

import pandas as pd

from signpair.arrays import Bools
from signpair.evaluation import tables
from signpair.evaluation.records import Record, Trial, final_fits
from signpair.evaluation.source import Source
from signpair.files import StrPath
from signpair.inputs.log import InputLog
from signpair.models.similarities import has_homologue
from signpair.pipeline import store
from signpair.pipeline.fitting import Design
from signpair.tsv import write_table
from signpair.variants import Variant

Fits = Mapping[tuple[Variant, int], StrPath]  # by variant and repeat
Measurement = Callable[[Trial], Iterator[Record]]


def write_tables(
    design: Design, fits: Fits, searched: Source | None, tol: float, paths: Mapping[str, StrPath]
) -> None:
    measurements = Trial.at_chosen_lambda, Trial.at_each_lambda, Trial.overall, Trial.calibration
    chosen, path, across, calibration = _measure(design, fits, searched, *measurements)
    categories = [category for cohort in design.cohorts for category in cohort.categories]
    variants = list(dict.fromkeys(variant for variant, _ in fits))
    write_table(tables.repeats_table(chosen, tol), paths["repeats"])
    write_table(tables.roc_table(chosen, categories, tol), paths["roc"])
    write_table(tables.roc_by_lambda_table(path, tol), paths["roc_by_lambda"])
    write_table(tables.ttest_table(chosen, variants), paths["ttest"])
    write_table(tables.summary_table(chosen, across), paths["summary"])
    write_table(tables.curves_table(chosen), paths["roc_curves"])
    write_table(tables.calibration_table(calibration), paths["calibration"])
    write_table(tables.reliability_table(calibration), paths["reliability"])


def write_model_table(
    design: Design, members: Mapping[Variant, StrPath], final: StrPath, tol: float, path: StrPath
) -> None:
    """The fits inside the saved model."""
    records = [
        record
        for cohort, stacked, *outcomes in zip(
            design.cohorts, *map(store.load, [final, *members.values()]), strict=True
        )
        for record in final_fits(
            cohort, dict(zip(members, outcomes, strict=True)), stacked.ensemble
        )
    ]
    fits = _in_category_order(pd.DataFrame(records), design.order)
    write_table(tables.model_table(fits, tol), path)


def write_account(logs: Sequence[InputLog], path: StrPath) -> None:
    """Everything read, skipped or changed."""
    rows = [asdict(e) | {"examples": ", ".join(e.examples)} for log in logs for e in log.entries]
    write_table(pd.DataFrame(rows), path)


def _measure(
    design: Design, fits: Fits, searched: Source | None, *measurements: Measurement
) -> list[pd.DataFrame]:
    """A frame of records for each measurement. Only one fit is in memory at a time."""

    @cache
    def has_hit(cohort: int, repeat: int) -> Bools | None:
        split = design.cohorts[cohort].splits[repeat]
        return searched.apply(has_homologue, split.test, split.train) if searched else None

    records: list[list[Record]] = [[] for _ in measurements]
    for (variant, repeat), path in fits.items():
        keys = variant._asdict() | {"repeat": repeat}
        for number, outcome in enumerate(store.load(path)):
            if outcome is not None:
                cohort = design.cohorts[number]
                trial = Trial(cohort, cohort.splits[repeat], outcome, has_hit(number, repeat))
                for found, measurement in zip(records, measurements, strict=True):
                    found.extend(keys | record for record in measurement(trial))
    return [_in_category_order(pd.DataFrame(found), design.order) for found in records]


def _in_category_order(frame: pd.DataFrame, keys: Sequence[str]) -> pd.DataFrame:
    if "category" not in frame:
        return frame
    rank = {key: position for position, key in enumerate(keys)}
    return frame.sort_values("category", key=lambda column: column.map(rank), kind="stable")

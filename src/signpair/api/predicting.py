"""What `Model.predict` and `Model.explain` do."""

from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import pandas as pd

from signpair.inputs.in_memory import queries_file
from signpair.inputs.log import InputLog
from signpair.model.predict_file import predict_file
from signpair.model.request import Request
from signpair.model.results import COLUMNS, Result
from signpair.model.trained import TrainedModel

_HIT_NUMBERS = ("identity", "coverage", "hit_coverage", "evalue")
_NUMBERS = ("probability", "log_odds", "baseline", "others", *_HIT_NUMBERS)
_TRUTHS = {"call": "bool", "homologue": "boolean", "by_experiment": "boolean"}
_TYPES = _TRUTHS | dict.fromkeys(_NUMBERS, "float64")


def results_of(
    model: TrainedModel,
    queries: Any,
    threads: int,
    request: Request,
    log: InputLog,
    translate: bool,
    genetic_code: int,
) -> Iterator[Result]:
    with TemporaryDirectory() as scratch:
        file = queries_file(queries, Path(scratch, "queries"))
        yield from predict_file(model, file, threads, request, log, translate, genetic_code)


def as_frame(results: Iterator[Result]) -> pd.DataFrame:
    rows = [row for result in results for row in result.rows()]
    return pd.DataFrame(rows, columns=list(COLUMNS)).astype(_TYPES)

"""What `Model.predict` does."""

import warnings
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import pandas as pd

from signpair.inputs.in_memory import queries_file
from signpair.inputs.log import InputLog
from signpair.inputs.sequences.fasta import count_records, stream_fasta
from signpair.model.predict import log_warnings, predict
from signpair.model.request import Request
from signpair.model.results import COLUMNS
from signpair.model.trained import TrainedModel

_HIT_NUMBERS = ("identity", "coverage", "hit_coverage", "evalue")
_NUMBERS = ("probability", "log_odds", "baseline", "others", *_HIT_NUMBERS)
_TYPES = {"call": "bool", "homologue": "boolean"} | dict.fromkeys(_NUMBERS, "float64")


def predict_frame(
    model: TrainedModel,
    queries: Any,
    threads: int,
    request: Request,
    translate: bool,
    genetic_code: int,
) -> pd.DataFrame:
    log = InputLog()
    with TemporaryDirectory() as scratch:
        file = queries_file(queries, Path(scratch, "queries"))
        records = stream_fasta(file, log, translate=translate, genetic_code=genetic_code)
        results = log_warnings(
            predict(model, records, threads, request, total=count_records(file)), log
        )
        rows = [row for result in results for row in result.rows()]
    for concern in log.concerns():
        warnings.warn(concern, stacklevel=3)
    return pd.DataFrame(rows, columns=list(COLUMNS)).astype(_TYPES)

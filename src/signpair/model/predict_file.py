"""From a file of queries to results, for the commands and for Python."""

from collections.abc import Iterator
from itertools import chain

from signpair.files import StrPath
from signpair.inputs.genomes.queries import count_queries, stream_queries
from signpair.inputs.log import InputLog
from signpair.inputs.text.file import InputFile
from signpair.model.predict import log_warnings, predict
from signpair.model.request import Request
from signpair.model.results import Result
from signpair.model.taxon_log import log_taxon
from signpair.model.trained import TrainedModel


def predict_file(
    model: TrainedModel,
    file: StrPath | InputFile,
    threads: int,
    request: Request,
    log: InputLog,
    translate: bool,
    genetic_code: int,
) -> Iterator[Result]:
    records = stream_queries(file, log, translate=translate, genetic_code=genetic_code)
    first = next(records)  # so that the wrong file fails before there is any output
    results = predict(model, chain([first], records), threads, request, total=count_queries(file))
    return log_taxon(log_warnings(results, log), model, request.taxon, log)

from pathlib import Path

from signpair import archive
from signpair.jobs.logs import logging_to
from signpair.jobs.predicting import SearchedBatch, annotate_batches, write_predictions
from signpair.loading.load import load_model

input, output, params = snakemake.input, snakemake.output, snakemake.params

with logging_to(snakemake.log[0]):
    model, paths = load_model(input.model), sorted(Path(input.searches).glob("*.zip"))
    batches = (archive.load(SearchedBatch, path) for path in paths)
    results = annotate_batches(model, batches, params.taxon, own=params.own)
    write_predictions(results, model, output.rows, output.results)

from signpair.jobs.logs import logging_to
from signpair.jobs.predicting import write_predictions
from signpair.jobs.work_files import load_similarities, load_sources
from signpair.loading.load import load_model
from signpair.model.predict import predict_unlabelled

input, output = snakemake.input, snakemake.output

with logging_to(snakemake.log[0]):
    model = load_model(input.model)
    results = predict_unlabelled(
        model, load_similarities(load_sources(input.sources), input.scores)
    )
    write_predictions(results, model, output.rows, output.results)

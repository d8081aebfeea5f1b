from signpair import archive
from signpair.files import atomic_folder
from signpair.genome.files import write_files
from signpair.genome.steps import annotate_genome, check_model
from signpair.genome.summary import summarise
from signpair.inputs.log import InputLog
from signpair.jobs.checksums import require_unchanged
from signpair.jobs.logs import logging_to, tell
from signpair.loading.load import load_model

input, output, params = snakemake.input, snakemake.output, snakemake.params

with logging_to(snakemake.log[0]):
    model, log = load_model(input.model), InputLog()
    check_model(model, log)
    annotated = annotate_genome(model, params.genome, None, snakemake.threads, log)
    summary = summarise(params.name, annotated, model, log)
    with atomic_folder(output.files) as folder:
        write_files(folder, annotated, summary, model)
        require_unchanged(params.checksums)
    archive.save(summary, output.summary)
    tell(summary.text())

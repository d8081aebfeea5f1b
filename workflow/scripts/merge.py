from signpair.files import atomic_folder
from signpair.jobs.logs import logging_to
from signpair.jobs.work_files import SCORES, cache_of, load_source, record_origin
from signpair.reference.steps import compute_parts, merge_parts

with logging_to(snakemake.log[0]):
    source = load_source(snakemake.input.source)
    # This finds nothing to do, unless someone has deleted a part from the cache.
    compute_parts(source, source.parts(), snakemake.params.alignment.engine, cache_of(source))
    with atomic_folder(snakemake.output.scores) as folder:
        merge_parts(source, cache_of(source), folder / SCORES)
        record_origin(source, folder)

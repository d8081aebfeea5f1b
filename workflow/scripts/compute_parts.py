from signpair.jobs.logs import logging_to
from signpair.jobs.work_files import cache_of, load_source
from signpair.reference.steps import compute_parts

shard, shards = int(snakemake.wildcards.shard), int(snakemake.wildcards.shards)

with logging_to(snakemake.log[0]):
    source = load_source(snakemake.input.source)
    parts = source.parts()[shard - 1 :: shards]
    compute_parts(source, parts, snakemake.params.alignment.engine, cache_of(source))

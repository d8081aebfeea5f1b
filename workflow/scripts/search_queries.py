from pathlib import Path

from signpair import archive
from signpair.data.record import Record
from signpair.files import atomic_folder
from signpair.jobs.logs import logging_to
from signpair.jobs.predicting import search_batch
from signpair.jobs.shards import batches_of_shard
from signpair.loading.load import load_model

input, shard = snakemake.input, int(snakemake.wildcards.shard)

with logging_to(snakemake.log[0]), atomic_folder(snakemake.output.searches) as folder:
    model = load_model(input.model)
    for path in batches_of_shard(Path(input.batches), shard, snakemake.params.shards):
        searched = search_batch(model, archive.load(list[Record], path), snakemake.threads)
        archive.save(searched, folder / path.name)

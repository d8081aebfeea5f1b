import shutil

from signpair import archive
from signpair.files import atomic_folder
from signpair.genome.summary import Summary, write_summaries
from signpair.jobs.logs import logging_to

with logging_to(snakemake.log[0]), atomic_folder(snakemake.output.genomes) as folder:
    for files in snakemake.input.files:
        shutil.copytree(files, folder, dirs_exist_ok=True)
    write_summaries([archive.load(Summary, path) for path in snakemake.input.summaries], folder)

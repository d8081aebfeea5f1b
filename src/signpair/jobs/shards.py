"""Decides how many jobs share a piece of work, before any file has been read.

Snakemake can show a whole run only if the number of its jobs is known from the start. So the
numbers follow from the sizes of the files. They decide the speed of a run, and never its results.
"""

import math
import os
from pathlib import Path

from signpair.config import Dataset
from signpair.settings import Download, File, each_file, local_paths
from signpair.sources import SOURCES, SourceSettings

MOST_SHARDS = 256
PACKED_SUFFIXES = (".gz", ".bz2", ".xz", ".zst", ".zip")
DOWNLOAD_RESIDUES = 5e6  # A file that is not here yet is taken for a large proteome.

# In cells of the alignment table. Small datasets get short jobs, so that they can use 16 cores.
SHORT_ALIGNMENT, USUAL_ALIGNMENT, USUAL_CORES = 1e10, 1e12, 16

# Up to this many residues, a fit takes only a few times as long as the start of its job.
QUICK_FITS, MOST_REPEATS = 8e6, 5


def comparison_shards(dataset: Dataset, source: SourceSettings) -> int:
    """Return the number of jobs that compare a dataset with itself by one source."""
    residues, kind = _residues(*each_file(dataset.sequences)), SOURCES[source.kind]
    if kind.rule != "align":
        return _bounded(residues / kind.job_residues)
    cells = residues**2 / 2
    return _bounded(max(min(cells / SHORT_ALIGNMENT, USUAL_CORES), cells / USUAL_ALIGNMENT))


def repeat_shards(dataset: Dataset, repeats: int) -> list[str]:
    """Return the ranges of repeats that are each fitted in one job, such as "1-5" and "6-10".

    A fit's time grows with the square of the dataset. Without sequences, its size is unknown.
    """
    residues = _residues(*each_file(dataset.sequences)) or QUICK_FITS
    size = min(max(int((QUICK_FITS / residues) ** 2), 1), MOST_REPEATS)
    return [f"{first}-{min(first + size - 1, repeats)}" for first in range(1, repeats + 1, size)]


def repeats_in(shard: str) -> range:
    first, last = map(int, shard.split("-"))
    return range(first, last + 1)


def query_shards(dataset: Dataset, queries: File) -> int:
    """Return the number of jobs that search with the proteins of one file."""
    return _bounded(_residues(queries) / query_batch(dataset))


def unlabelled_shards(dataset: Dataset, most_proteins: int) -> int:
    """Return the number of jobs for a dataset's own proteins. Seldom do half lack an aspect."""
    residues = min(_residues(*each_file(dataset.sequences)) / 2, 200 * most_proteins)
    return _bounded(residues / query_batch(dataset))


def query_batch(dataset: Dataset) -> float:
    """Return how many residues of queries are worth a job. The slowest source decides."""
    aligned = USUAL_ALIGNMENT / max(_residues(*each_file(dataset.sequences)), 1)
    kinds = [SOURCES[source.kind] for source in dataset.sources]
    return min(aligned if kind.rule == "align" else kind.job_residues for kind in kinds)


def _residues(*files: File) -> float:
    """Estimate the residues in sequence files. Packing halves the size of such a file."""
    residues = DOWNLOAD_RESIDUES * sum(isinstance(file, Download) for file in files)
    for path in local_paths(list(files)):
        if os.path.isfile(path):  # noqa: PTH113 (the method of Path raises on a locked folder)
            residues += path.stat().st_size * (2 if path.suffix in PACKED_SUFFIXES else 1)
    return residues


def _bounded(shards: float) -> int:
    return min(max(math.ceil(shards), 1), MOST_SHARDS)


def batches_of_shard(folder: Path, shard: int, shards: int) -> list[Path]:
    """Return the consecutive batches of queries that fall to one job. Shards count from 1."""
    batches = sorted(folder.glob("*.zip"))
    start, stop = (math.ceil(len(batches) * number / shards) for number in (shard - 1, shard))
    return batches[start:stop]

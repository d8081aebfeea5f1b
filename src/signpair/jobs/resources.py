"""Estimates the memory and time that a job asks a cluster for, from the size of its dataset.

Snakemake asks just before a job starts, when the files with those sizes have been written.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from signpair.chosen.members import options_for
from signpair.files import StrPath
from signpair.jobs import shards
from signpair.jobs.paths import DatasetPaths
from signpair.jobs.sizes import QueryTotals, Size, SourceCost
from signpair.methods import METHODS
from signpair.reference.limits import DECOMPOSITION_FLOPS, FLOPS
from signpair.sources import SEARCH, SOURCES

BASE_MB = 500  # for Python and its libraries
BASE_MINUTES = 10
DOWNLOAD_BYTES = 10**8  # about those of STRING's links for human, packed
PASSES_PER_FIT = 2000  # over the training matrix: a cautious figure for one category's whole search
CELLS_READ_PER_SECOND = 2e9
SAMPLE_RESIDUES = 3e6  # 1,500 long proteins for each of three aspects
MOST_RESIDUES_OF_GENOME = 6e7  # about those of wheat


@dataclass(frozen=True)
class Resources:
    """What a job needs beyond the base."""

    extra_bytes: float = 0
    seconds: float = 0

    def __add__(self, other: "Resources") -> "Resources":
        return Resources(self.extra_bytes + other.extra_bytes, self.seconds + other.seconds)

    def mem_mb(self, attempt: int) -> int:
        """The memory doubles on each retry."""
        return (BASE_MB + int(self.extra_bytes / 1e6)) << (attempt - 1)

    def runtime(self, attempt: int) -> int:
        """The time is in minutes, and doubles on each retry."""
        return (BASE_MINUTES + int(self.seconds / 60)) << (attempt - 1)


# An estimate takes the paths of a job's dataset, and the job's wildcards.
Estimate = Callable[[DatasetPaths, Any], Resources]


def resources_of(estimate: Estimate, paths: DatasetPaths, wildcards: Any) -> Resources:
    """A dry run has no sizes yet, and shows the base."""
    try:
        return estimate(paths, wildcards)
    except FileNotFoundError:
        return Resources()


def light(paths: DatasetPaths, wildcards: Any) -> Resources:
    return Resources()


def reading(paths: DatasetPaths, wildcards: Any) -> Resources:
    return _reading(_bytes(paths.reading_checksums))


def reading_queries(paths: DatasetPaths, wildcards: Any) -> Resources:
    return _reading(_bytes(paths.query_checksums(wildcards.queries)))


def opening(paths: DatasetPaths, wildcards: Any) -> Resources:
    """The size of a download is not known yet."""
    source = wildcards.source
    size = _bytes(paths.source_checksums(source)) + DOWNLOAD_BYTES * len(paths.downloads(source))
    return _reading(size) + holding_reference(paths, wildcards)


def downloading(paths: DatasetPaths, wildcards: Any) -> Resources:
    return opening(paths, wildcards) + Resources(seconds=3600)


def comparing(paths: DatasetPaths, wildcards: Any) -> Resources:
    source = paths.compared_source(wildcards.digest)
    cost = SourceCost.load(paths.staged(source) / "cost.json")
    aligns = SOURCES[paths.sources[source].kind].rule == "align"
    block = 6 * cost.largest_part * cost.proteins if aligns else 0
    held = Resources(block + 4 * cost.residues + 1500 * cost.proteins)
    return held + _searching(cost, cost.residues / int(wildcards.shards))


def merging(paths: DatasetPaths, wildcards: Any) -> Resources:
    cost = SourceCost.load(paths.staged(wildcards.source) / "cost.json")
    return Resources(4 * cost.residues, cost.proteins**2 / 2e6)


def splitting(paths: DatasetPaths, wildcards: Any) -> Resources:
    size = _size(paths)
    seconds = size.proteins**2 / 2e6 if paths.homology_sources else 0
    return holding_reference(paths, wildcards) + Resources(seconds=seconds)


def fitting(paths: DatasetPaths, wildcards: Any) -> Resources:
    size, method, evaluation = _size(paths), METHODS[wildcards.method], paths.config.evaluation
    is_final = wildcards.repeats == "model"
    training = size.labelled if is_final else size.training(evaluation.test_fraction)
    cells, sources = training**2, len(paths.fit_sources(wildcards.source))
    fits = 1 if is_final else len(shards.repeats_in(wildcards.repeats))
    seconds = fits * size.categories * PASSES_PER_FIT * cells / CELLS_READ_PER_SECOND
    if not method.matrices:
        return Resources(4.4 * cells + 400 * size.categories * size.labelled + 2e8, seconds)
    decompositions = fits * (evaluation.folds + 1) * sources
    if method.learns_kernel:
        options = options_for(paths.method_key(wildcards), paths.config)
        decompositions *= size.categories * len(options.grid) * options.kernel_learning.steps
    seconds += decompositions * DECOMPOSITION_FLOPS * training**3 / FLOPS
    return Resources(8 * method.matrices * sources * cells + 1e9, seconds)


def holding_reference(paths: DatasetPaths, wildcards: Any) -> Resources:
    size = _size(paths)
    return Resources(3e8 + 3 * size.residues + 1500 * size.proteins + 20 * size.labels, 600)


def holding_predictions(paths: DatasetPaths, wildcards: Any) -> Resources:
    """Such a job holds a score for each protein and chosen category."""
    size = _size(paths)
    rows = size.categories * size.proteins
    return Resources(600 * rows + 3e8, size.categories * 10 + rows * size.labelled / 2e7)


def holding_model(paths: DatasetPaths, wildcards: Any) -> Resources:
    holding = holding_reference if paths.dataset.all_terms else holding_predictions
    return holding(paths, wildcards)


def searching_sample(paths: DatasetPaths, wildcards: Any) -> Resources:
    cost = SourceCost.load(paths.opening(SEARCH) / "cost.json")
    return holding_reference(paths, wildcards) + _searching(
        cost, min(SAMPLE_RESIDUES, cost.residues)
    )


def fitting_all_terms(paths: DatasetPaths, wildcards: Any) -> Resources:
    size = _size(paths)
    heads = 1e5 * min(size.categories, size.labels / 25)  # the sums of five folds
    fit = Resources(1.5e9 + heads + 20 * size.labels, size.labels / 2e4)
    return holding_reference(paths, wildcards) + fit


def searching_queries(paths: DatasetPaths, wildcards: Any) -> Resources:
    folder, count = paths.query_reading(wildcards.queries), paths.query_shards(wildcards.queries)
    batches = shards.batches_of_shard(folder / "batches", int(wildcards.shard), count)
    in_file = QueryTotals.load(folder / "totals.json").residues
    residues = min(len(batches) * shards.query_batch(paths.dataset), in_file)
    costs = [SourceCost.load(paths.opening(source) / "cost.json") for source in paths.sources]
    return sum((_searching(cost, residues) for cost in costs), holding_model(paths, wildcards))


def predicting(paths: DatasetPaths, wildcards: Any) -> Resources:
    """With all terms, the job searches with those stretches of its queries that may be regions."""
    estimate = searching_queries if paths.dataset.all_terms else holding_model
    return estimate(paths, wildcards)


def annotating(paths: DatasetPaths, wildcards: Any) -> Resources:
    """Packed proteins have about two residues for each byte, and any other file has fewer."""
    file_bytes = _bytes(paths.genome_checksums(wildcards.genome))
    costs = [SourceCost.load(paths.opening(source) / "cost.json") for source in paths.sources]
    residues = min(2 * file_bytes, MOST_RESIDUES_OF_GENOME)
    held = holding_model(paths, wildcards) + Resources(3e8 + 20 * file_bytes, file_bytes / 1e5)
    return sum((_searching(cost, residues) for cost in costs), held)


def gathering(paths: DatasetPaths, wildcards: Any) -> Resources:
    return Resources(seconds=10 * len(paths.query_predictions))


def _searching(cost: SourceCost, query_residues: float) -> Resources:
    return Resources(cost.extra_bytes, cost.seconds_per_residue * query_residues)


def _size(paths: DatasetPaths) -> Size:
    return Size.load(paths.reading / "size.json")


def _reading(file_bytes: int) -> Resources:
    """Files are streamed, and often packed, so what is kept of them is seldom larger."""
    return Resources(3e8 + min(20 * file_bytes, 2e9), file_bytes / 1e5)


def _bytes(files: Iterable[StrPath]) -> int:
    return sum(Path(file).stat().st_size for file in files)

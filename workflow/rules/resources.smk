# Memory and time for each job, from the size of the data.

from snakemake.exceptions import IncompleteCheckpointException

from signpair.pipeline.freshness import file_bytes
from signpair.pipeline.limits import Needs


def growing(needs, resource):
    """A resource that scales with the input, and doubles on each retry."""

    def amount(wildcards, attempt):
        try:
            found = needs(wildcards)
        except IncompleteCheckpointException:
            found = Needs.of()  # a dry run has no plan yet, and a node already has its share
        return getattr(found, resource) * 2 ** (attempt - 1)

    return amount


def memory(needs):
    return growing(needs, "mem_mb")


def minutes(needs):
    return growing(needs, "runtime")


def size(wildcards):
    return plan(wildcards.dataset).size


def summary_needs(wildcards):
    return size(wildcards).summary()


def reading_needs(wildcards):
    return Needs.of_reading(file_bytes(dataset_files(wildcards)))


def staging_needs(wildcards):
    return plan(dataset_with_key(wildcards)).size.matrix()


def block_needs(wildcards):
    found = plan(dataset_with_key(wildcards))
    start, stop = int(wildcards.start), int(wildcards.stop)
    return found.size.alignment(start, stop, len(found.blocks))


def matrix_needs(wildcards):
    return size(wildcards).matrix()


def fit_needs(wildcards):
    final = int(wildcards.repeat) == FINAL or "splits" in DATASETS[wildcards.dataset]
    return size(wildcards).fit(1 if final else 1 - EVALUATION["test_fraction"])


def annotation_needs(wildcards):
    return size(wildcards).annotation(file_bytes(DATASETS[wildcards.dataset]["queries"]))

# Memory and time for each job, from the size of the data.

from snakemake.exceptions import IncompleteCheckpointException

from signpair.pipeline.freshness import file_bytes
from signpair.pipeline.limits import Needs
from signpair.variants import KERNEL_METHODS, LEARNING_METHODS, REPAIR_METHODS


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


def import_needs(wildcards):
    return Needs.of_reading(file_bytes(sources(wildcards)[wildcards.source]))


def download_needs(wildcards):
    return Needs.of(seconds=3600)


def embedding_needs(wildcards):
    return size(wildcards).embedding(plan(wildcards.dataset).model_bytes)


def staging_needs(wildcards):
    return plan(dataset_with_key(wildcards)).size.matrix()


def block_needs(wildcards):
    found = plan(dataset_with_key(wildcards))
    start, stop = int(wildcards.start), int(wildcards.stop)
    return found.size.alignment(start, stop, len(found.blocks))


def matrix_needs(wildcards):
    return size(wildcards).matrix()


def fit_needs(wildcards):
    found, task = size(wildcards), fit_task(wildcards)
    training = found.labelled if int(wildcards.repeat) == FINAL else found.training
    fits = EVALUATION["folds"] + 1
    if wildcards.method in LEARNING_METHODS:
        steps = fits * found.categories * len(task["grid"]) * task["learning"]["steps"]
        return found.kernel_fit(training, 14 * len(task["kinds"]), steps * len(task["kinds"]))
    if wildcards.method in KERNEL_METHODS:
        return found.kernel_fit(training, 6 if wildcards.method in REPAIR_METHODS else 3, fits)
    return found.fit(training)


def annotation_needs(wildcards):
    query_bytes = file_bytes(DATASETS[wildcards.dataset]["queries"])
    return size(wildcards).annotation(query_bytes, plan(wildcards.dataset).model_bytes)

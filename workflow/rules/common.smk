# What all the rules share. A Snakefile that includes the workflow sees these names too.
# Reading this file names every work folder and writes the outputs' stamps, even in a dry run.

import re
import sys

from signpair.chosen.members import options_for
from signpair.config import part_of
from signpair.errors import InputError, explained
from signpair.jobs import resources as estimates
from signpair.jobs.cleaning import remove_superseded
from signpair.jobs.paths import paths_by_dataset
from signpair.jobs.publishing import Dates, evaluation_outputs, outputs_of
from signpair.jobs.resources import resources_of
from signpair.jobs.shards import query_batch
from signpair.settings import ReferenceSettings, SplitSettings

try:
    SIGNPAIR_PATHS = paths_by_dataset(checked_config())
    SIGNPAIR_OUTPUTS = {
        (dataset, name): output
        for dataset, paths in SIGNPAIR_PATHS.items()
        for name, output in outputs_of(paths).items()
    }
    for signpair_output in SIGNPAIR_OUTPUTS.values():
        signpair_output.update_stamp()
except (InputError, OSError) as error:
    sys.exit(f"Error: {explained(error)}")

SIGNPAIR_DATES = Dates(SIGNPAIR_OUTPUTS.values())

# Datasets with the same sequences share a comparison. The first of them supplies the source.
SIGNPAIR_COMPARISONS = {
    paths.comparison(source): paths
    for paths in reversed(SIGNPAIR_PATHS.values())
    for source in paths.sources
}


def paths_of(wildcards):
    """Return the paths of a job's dataset. A node reads the config again, and checks the digest."""
    if "dataset" not in wildcards.keys():
        if wildcards.digest in SIGNPAIR_COMPARISONS:
            return SIGNPAIR_COMPARISONS[wildcards.digest]
    elif wildcards.digest in SIGNPAIR_PATHS[wildcards.dataset].in_use:
        return SIGNPAIR_PATHS[wildcards.dataset]
    sys.exit("Error: the config or an input changed during the run. Run again.")


def config_of(wildcards):
    """Return the checked config, with the job's dataset alone."""
    return paths_of(wildcards).config


def dataset_of(wildcards):
    return paths_of(wildcards).dataset


def dataset_proteins(wildcards):
    return paths_of(wildcards).reading / "proteins.zip"


def dataset_labels(wildcards):
    return paths_of(wildcards).labels(wildcards.get("trial", "main"))


def dataset_taxonomy(wildcards):
    return paths_of(wildcards).reading / "taxonomy.zip"


def dataset_size(wildcards):
    return paths_of(wildcards).reading / "size.json"


def dataset_splits(wildcards):
    return paths_of(wildcards).splits(wildcards.get("trial", "main")) / "splits.zip"


def dataset_sources(wildcards):
    return paths_of(wildcards).source_files(paths_of(wildcards).sources)


def dataset_scores(wildcards):
    return paths_of(wildcards).score_folders(paths_of(wildcards).sources)


def opened_source(wildcards):
    """Return the folder of the open source that a shared comparison is made from."""
    paths = paths_of(wildcards)
    return paths.opening(paths.compared_source(wildcards.digest))


def declarable(files):
    """Snakemake would take braces in a file's name for a wildcard. The digest covers such a file."""
    return [name for name in files if "{" not in name and "}" not in name]


def all_plans(wildcards):
    return [paths.plan / "log.json" for paths in SIGNPAIR_PATHS.values()]


def unchecked_jobs():
    flags = (flag for paths in SIGNPAIR_PATHS.values() for flag in paths.check_flags)
    return any_of(flag.name for flag in flags if not flag.exists())


def unstaged_comparisons():
    staged = {
        comparison: paths.staged(paths.compared_source(comparison))
        for comparison, paths in SIGNPAIR_COMPARISONS.items()
    }
    return any_of(
        comparison
        for comparison, folder in staged.items()
        if not ((folder / "source.zip").exists() and (folder / "cost.json").exists())
    )


def memory_for(estimate):
    def mem_mb(wildcards, attempt):
        return resources_of(estimate, paths_of(wildcards), wildcards).mem_mb(attempt)

    return mem_mb


def minutes_for(estimate):
    def runtime(wildcards, attempt):
        return resources_of(estimate, paths_of(wildcards), wildcards).runtime(attempt)

    return runtime


def query_threads(wildcards):
    """DIAMOND wants many threads. Any other search takes one, which every cluster can give."""
    return 16 if config_of(wildcards).search.engine == "diamond" else 1


def query_environment(wildcards):
    embeds = any(source.kind == "embeddings" for source in dataset_of(wildcards).sources)
    return "../../envs/embeddings.yaml" if embeds else "../../envs/signpair.yaml"


def output_of(wildcards):
    return SIGNPAIR_OUTPUTS[wildcards.dataset, wildcards.file]


def outputs_matching(pattern):
    return any_of({name for _, name in SIGNPAIR_OUTPUTS if re.fullmatch(pattern, name)})


def any_of(names):
    """Return a wildcard constraint. To Snakemake, an empty one would allow anything."""
    return "|".join(map(re.escape, sorted(names))) or "(?!)"


def warn_of_unwatched_jobs():
    """Only the generic executor has a submit command."""
    executor = workflow.executor_settings
    if getattr(executor, "submit_cmd", None) and not getattr(executor, "status_cmd", True):
        logger.warning(
            "Warning: without cluster-generic-status-cmd, Snakemake waits for ever on a job that "
            "the scheduler kills. Copy workflow/profiles/cluster-generic from a new folder of "
            "`signpair init`."
        )

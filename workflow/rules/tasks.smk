# Each job's parameters, as one mapping: Snakemake compares loose values as a set.

from signpair.pipeline.config import is_aligned
from signpair.pipeline.freshness import code_digest, file_stamps
from signpair.variants import lambda_grid


def reading_task(wildcards):
    """The files are stamped, not declared as input, so that a missing one gets a helpful error."""
    return {
        "spec": DATASETS[wildcards.dataset] | {"queries": []},
        "folds": SETTINGS["evaluation"]["folds"],
        "limits": SETTINGS["limits"],
        "downloads": DOWNLOADS,
        "files": file_stamps(dataset_files(wildcards)),
        "code": code_digest("inputs"),
    }


def split_task(wildcards):
    return {
        "evaluation": EVALUATION | {"lambda_n": None},
        "scoring": SCORING if is_aligned(DATASETS[wildcards.dataset]) else None,
        "code": code_digest("fits"),
    }


def fit_task(wildcards):
    return {
        "method": wildcards.method,
        "features": wildcards.features,
        "grid": lambda_grid(EVALUATION, wildcards.features),
        "solver": SETTINGS["solver"],
        "seed": EVALUATION["seed"],
        "code": code_digest("fits"),
    }


def annotation_task(wildcards):
    dataset = DATASETS[wildcards.dataset]
    return {
        "sources": [source["name"] for source in dataset["sources"]],
        "queries": dataset["queries"],
        "files": file_stamps(dataset["queries"]),
        "translate": dataset.get("translate", False),
        "engine": SETTINGS["alignment"]["engine"],
        "downloads": DOWNLOADS,
    }

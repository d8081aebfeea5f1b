# Each job's parameters, as one mapping: Snakemake compares loose values as a set.

from signpair.pipeline.freshness import code_digest, file_stamps
from signpair.variants import LEARNING_METHODS, SOLVED_METHODS, lambda_grid


def reading_task(wildcards):
    """The files are stamped, not declared as input, so that a missing one gets a helpful error."""
    dataset = DATASETS[wildcards.dataset]
    return {
        "spec": dataset | {"queries": [], "sources": sources_of(dataset, "matrix")},
        "folds": EVALUATION["folds"],
        "limits": SETTINGS["limits"] | {"kernel_learning": None},
        "downloads": DOWNLOADS,
        "files": file_stamps(dataset_files(wildcards)),
        "code": code_digest("inputs"),
    }


def import_task(wildcards):
    source = sources(wildcards)[wildcards.source]
    return reading_task(wildcards) | {"source": source, "files": file_stamps(source)}


def model_task(wildcards):
    source = sources(wildcards)[wildcards.source]
    return {"source": source, "files": file_stamps(source), "code": code_digest("embeddings")}


def planning_task(wildcards):
    dataset = DATASETS[wildcards.dataset]
    return {
        "spec": dataset,
        "config": SETTINGS | {"datasets": []},
        "scoring": SCORING,
        "limits": SETTINGS["limits"],
        "downloads": DOWNLOADS,
        "files": file_stamps(dataset["queries"]),
        "code": code_digest("outputs"),
    }


def split_task(wildcards):
    """It has the scoring wherever Smith-Waterman could be added, so that this refits nothing."""
    return {
        "evaluation": EVALUATION | {"lambda_n": None},
        "scoring": SCORING if "sequences" in DATASETS[wildcards.dataset] else None,
        "code": code_digest("fits"),
    }


def fit_task(wildcards):
    """Only what this fit uses, so that a setting of another source or method reruns nothing."""
    learns = wildcards.method in LEARNING_METHODS
    return {
        "kinds": {k: v for k, v in kinds(wildcards).items() if learns or k == wildcards.source},
        "method": wildcards.method,
        "features": wildcards.features,
        "grid": lambda_grid(EVALUATION, wildcards.features, wildcards.method),
        "learning": SETTINGS["kernel_learning"] if learns else {},
        "solver": SETTINGS["solver"] if wildcards.method in SOLVED_METHODS else None,
        "seed": EVALUATION["seed"],
        "code": code_digest("fits"),
    }


def combining_task(wildcards):
    return {
        "kinds": kinds(wildcards),
        "members": member_fits(wildcards, FINAL),  # for their order, which is the weights' too
        "prediction": SETTINGS["prediction"],
        "solver": SETTINGS["solver"],
        "code": code_digest("fits"),
    }


def summary_task(wildcards):
    tol = SETTINGS["solver"]["tol"]
    return {"kinds": kinds(wildcards), "tol": tol, "code": code_digest("outputs")}


def saving_task(wildcards):
    return {
        "sources": [source["name"] for source in sources(wildcards).values()],
        "scoring": SCORING,
        "settings": {key: SETTINGS[key] for key in ("solver", "evaluation")}
        | SETTINGS["prediction"],
        "code": code_digest("outputs"),
    }


def annotation_task(wildcards):
    dataset = DATASETS[wildcards.dataset]
    return {
        "sources": [source["name"] for source in dataset["sources"]],
        "kinds": kinds(wildcards),
        "queries": dataset["queries"],
        "files": file_stamps(dataset["queries"]),
        "translate": dataset.get("translate", False),
        "engine": SETTINGS["alignment"]["engine"],
        "limits": SETTINGS["limits"],
        "downloads": DOWNLOADS,
    }

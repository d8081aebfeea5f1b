# The checked settings, and where each file lives.

import os
import re
import sys

from signpair.errors import InputError
from signpair.pipeline.config import check_config, slug
from signpair.pipeline.plan_file import read_plan
from signpair.variants import ALIGNED, ENSEMBLE

try:
    SETTINGS = check_config(
        config, " + ".join(dict.fromkeys(map(os.path.relpath, workflow.configfiles))) or "config"
    )
except InputError as error:
    sys.exit(f"Error: {error}")

DATASETS = {slug(dataset["name"]): dataset for dataset in SETTINGS["datasets"]}
EVALUATION = SETTINGS["evaluation"]
FILE_KEYS = ("sequences", "annotations", "ontology", "names", "splits", "sources")
SCORING = {key: SETTINGS["alignment"][key] for key in ("matrix", "gap_open", "gap_extend")}

# A dataset's folder never starts with a dot, so these cannot clash with one.
WORK = "results/.work/{dataset}"
ALIGNMENTS = "results/.alignments"
DOWNLOADS = "results/.downloads"
LOGS = "results/{dataset}/logs"
FINAL = 0  # the "repeat" that trains on every labelled protein


wildcard_constraints:
    dataset="|".join(map(re.escape, DATASETS)),
    source=r"[\w.-]+",
    features=r"\w+",
    method=r"\w+",
    repeat=r"\d+",
    key=r"[0-9a-f]+",


def plan(dataset):
    """What the `plan` checkpoint found. No job that asks starts until every dataset has passed."""
    paths = {name: checkpoints.plan.get(dataset=name).output[0] for name in DATASETS}
    return read_plan(paths[dataset])


def sources(wildcards):
    return {slug(source["name"]): source for source in DATASETS[wildcards.dataset]["sources"]}


def matrix(source):
    return f"results/{{dataset}}/similarity/{slug(source)}.npy"


def table(name):
    return f"results/{{dataset}}/tables/{name}.tsv"


def fit_file(variant, repeat):
    source, features, method = variant
    return f"{WORK}/fits/{slug(source)}/{features}/{method}/{repeat}.pickle"


def dataset_files(wildcards):
    return [DATASETS[wildcards.dataset].get(key) for key in FILE_KEYS]


def matrix_facts(wildcards):
    names = [name for name in sources(wildcards) if name != ALIGNED]
    return [f"{WORK}/matrices/{name}.pickle" for name in names]


def dataset_with_key(wildcards):
    return next(name for name in DATASETS if plan(name).key == wildcards.key)


def alignment_files(wildcards):
    found = plan(wildcards.dataset)
    folder = f"{ALIGNMENTS}/{found.key}"
    blocks = [f"{folder}/{start}-{stop}.npy" for start, stop in found.blocks]
    return {"task": ancient(f"{folder}/task.json"), "blocks": blocks}


def family_matrix(wildcards):
    source = plan(wildcards.dataset).family_source
    return [matrix(source)] if source else []


def aligned_matrix(wildcards):
    return [matrix(ALIGNED)] if plan(wildcards.dataset).evalues else []


def member_fits(wildcards, repeat):
    return [fit_file(member, repeat) for member in plan(wildcards.dataset).members]


def evaluated_fits(wildcards):
    return [fit_file(*trial) for trial in plan(wildcards.dataset).trials]

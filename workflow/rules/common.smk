import os
import re
import sys

from signpair.errors import InputError
from signpair.pipeline.config import check_config, is_aligned, slug
from signpair.pipeline.freshness import code_digest, file_bytes, file_stamps
from signpair.pipeline.limits import Needs
from signpair.pipeline.plan_file import read_plan
from signpair.variants import ALIGNED, ENSEMBLE, lambda_grid

try:
    SETTINGS = check_config(
        config, " + ".join(dict.fromkeys(map(os.path.relpath, workflow.configfiles))) or "config"
    )
except InputError as error:
    sys.exit(f"Error: {error}")

DATASETS = {slug(dataset["name"]): dataset for dataset in SETTINGS["datasets"]}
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


def plan(dataset):
    """What the `plan` checkpoint found. No job that asks starts until every dataset has passed."""
    paths = {name: checkpoints.plan.get(dataset=name).output[0] for name in DATASETS}
    return read_plan(paths[dataset])


def size(wildcards):
    return plan(wildcards.dataset).size


def sources(wildcards):
    return {slug(source["name"]): source for source in DATASETS[wildcards.dataset]["sources"]}


def matrix(source):
    return f"results/{{dataset}}/similarity/{slug(source)}.npy"


def fit_file(variant, repeat):
    source, features, method = variant
    return f"{WORK}/fits/{slug(source)}/{features}/{method}/{repeat}.pickle"


def member_fits(wildcards, repeat):
    return [fit_file(member, repeat) for member in plan(wildcards.dataset).members]


def table(name):
    return f"results/{{dataset}}/tables/{name}.tsv"


def growing(needs, resource):
    """A resource that scales with the input, and doubles on each retry."""
    return lambda wildcards, attempt: getattr(needs(wildcards), resource) * 2 ** (attempt - 1)


def memory(needs):
    return growing(needs, "mem_mb")


def minutes(needs):
    return growing(needs, "runtime")


def summary_needs(wildcards):
    return size(wildcards).summary()

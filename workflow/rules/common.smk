# The checked settings, and where each file lives.

import os
import re
import sys

from signpair.errors import InputError
from signpair.evaluation import FINAL
from signpair.inputs import FILE_KEYS
from signpair.pipeline.config import check_config, slug
from signpair.pipeline.plan_file import read_plan
from signpair.sources import ALIGNERS, IMPORTED, kind_of, sources_of
from signpair.variants import ALL, ENSEMBLE

try:
    SETTINGS = check_config(
        config, " + ".join(dict.fromkeys(map(os.path.relpath, workflow.configfiles))) or "config"
    )
except InputError as error:
    sys.exit(f"Error: {error}")

DATASETS = {slug(dataset["name"]): dataset for dataset in SETTINGS["datasets"]}
EVALUATION = SETTINGS["evaluation"]
SCORING = {key: SETTINGS["alignment"][key] for key in ("matrix", "gap_open", "gap_extend")}

# A dataset's folder never starts with a dot, so these cannot clash with one.
WORK = "results/.work/{dataset}"
ALIGNMENTS = "results/.alignments"
EMBEDDINGS = "results/.embeddings"
DOWNLOADS = "results/.downloads"
LOGS = "results/{dataset}/logs"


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


def kinds(wildcards):
    return {name: kind_of(source) for name, source in sources(wildcards).items()}


def names_of(*kinds):
    """A pattern for the file names of the sources of these kinds."""
    found = [source for dataset in DATASETS.values() for source in sources_of(dataset, *kinds)]
    return "|".join(sorted({re.escape(slug(source["name"])) for source in found})) or "(?!)"


def matrix(source):
    return f"results/{{dataset}}/similarity/{slug(source)}.npy"


def table(name):
    return f"results/{{dataset}}/tables/{name}.tsv"


def fit_file(variant, repeat):
    source, features, method = variant
    return f"{WORK}/fits/{slug(source)}/{features}/{method}/{repeat}.pickle"


def dataset_files(wildcards):
    """Those that decide the proteins and the labels."""
    dataset = DATASETS[wildcards.dataset]
    return [*map(dataset.get, FILE_KEYS), *sources_of(dataset, "matrix")]


def source_facts(wildcards):
    names = [name for name in sources(wildcards) if name not in ALIGNERS]
    return [f"{WORK}/sources/{name}.pickle" for name in names]


def source_matrices(wildcards):
    return list(map(matrix, sources(wildcards)))


def dataset_with_key(wildcards):
    return next(name for name in DATASETS if wildcards.key in plan(name).keys.values())


def alignment_files(wildcards):
    found = plan(wildcards.dataset)
    folder = f"{ALIGNMENTS}/{found.keys[wildcards.source]}"
    blocks = [f"{folder}/{start}-{stop}.npy" for start, stop in found.blocks]
    return {"task": ancient(f"{folder}/task.json"), "blocks": blocks}


def embedded_blocks(wildcards):
    count = plan(wildcards.dataset).size.embedding_blocks
    return [f"{WORK}/embedded/{{source}}/{n}-of-{count}" for n in range(1, count + 1)]


def fitted_matrices(wildcards):
    combined = plan(wildcards.dataset).having("self_scores")
    return list(map(matrix, combined if wildcards.source == ALL else [wildcards.source]))


def prediction_environment(wildcards):
    dataset = DATASETS[wildcards.dataset]
    embeds = dataset["queries"] and sources_of(dataset, "embeddings")
    return f"../../envs/{'embeddings' if embeds else 'signpair'}.yaml"


def family_matrix(wildcards):
    source = plan(wildcards.dataset).family_source
    return [matrix(source)] if source else []


def searched_matrix(wildcards):
    """The source that says which test proteins have a hit."""
    return list(map(matrix, plan(wildcards.dataset).having("evalues")[:1]))


def member_fits(wildcards, repeat):
    return [fit_file(member, repeat) for member in plan(wildcards.dataset).members]


def evaluated_fits(wildcards):
    return [fit_file(*trial) for trial in plan(wildcards.dataset).trials]

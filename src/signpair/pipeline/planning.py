"""The last checks before alignment, and the plan from which the rules derive their jobs."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from signpair.errors import InputError
from signpair.evaluation.cohorts import form_cohorts
from signpair.files import StrPath
from signpair.inputs.fasta import stream_fasta
from signpair.inputs.fetch import locate
from signpair.inputs.log import InputLog
from signpair.pipeline import store
from signpair.pipeline.alignment import alignment_key
from signpair.pipeline.config import is_aligned
from signpair.pipeline.job import tell_concerns
from signpair.pipeline.limits import Size
from signpair.pipeline.plan_file import Plan, save_plan
from signpair.pipeline.reading import Inputs, max_unpacked_bytes
from signpair.similarity.blocks import plan_blocks
from signpair.similarity.engines import choose_engine
from signpair.similarity.scoring import Scoring
from signpair.similarity.statistics import karlin_altschul
from signpair.variants import ALIGNED, Traits, choose_variants


def write_plan(
    task: Mapping[str, Any],
    inputs_path: StrPath,
    matrix_paths: Sequence[StrPath],
    path: StrPath,
    account_path: StrPath,
) -> None:
    spec, config = task["spec"], task["config"]
    inputs: Inputs = store.load(inputs_path)
    traits = {matrix.name: matrix.traits for matrix in map(store.load, matrix_paths)}
    key, evalues = None, False
    blocks: list[tuple[int, int]] = []
    if is_aligned(spec):
        choose_engine(config["alignment"]["engine"])
        scoring, sequences = Scoring(**task["scoring"]), inputs.proteins.sequences or []
        key, blocks = alignment_key(sequences, scoring), plan_blocks(inputs.lengths)
        evalues = karlin_altschul(scoring) is not None
        traits = {ALIGNED: Traits(non_negative=True, self_scores=True, evalues=evalues)} | traits
    variants, members = choose_variants(traits, config.get("features"), config.get("methods"))
    repeats = _repeats(inputs, config["evaluation"])
    family_source = _family_source(inputs, traits, config["evaluation"])
    store.save(_read_queries(spec, config["limits"], Path(task["downloads"])), account_path)
    plan = Plan(_size(inputs), variants, members, repeats, family_source, evalues, key, blocks)
    save_plan(plan, path)


def _size(inputs: Inputs) -> Size:
    labelled = max(int(category.labelled.sum()) for category in inputs.categories)
    return Size(len(inputs.lengths), int(inputs.lengths.sum()), labelled, len(inputs.categories))


def _repeats(inputs: Inputs, evaluation: Mapping[str, Any]) -> int:
    """A user's own split is a single repeat."""
    drawn = any(category.test is None for category in inputs.categories)
    return int(evaluation["repeats"]) if drawn else 1


def _family_source(
    inputs: Inputs, traits: Mapping[str, Traits], evaluation: Mapping[str, Any]
) -> str | None:
    """The source that defines homology, if the split needs one. A random split is tried now."""
    if evaluation["split"] == "random":
        form_cohorts(inputs.categories, evaluation, np.asarray, log := InputLog())
        tell_concerns(log)
        return None
    candidates = [name for name in traits if traits[name].self_scores]
    if not candidates:
        raise InputError(
            "Config, evaluation > split: `homology` needs a source with a positive score for each "
            "protein against itself. Add smith_waterman to `sources`, or use `random`."
        )
    return candidates[0]


def _read_queries(spec: Mapping[str, Any], limits: Mapping[str, float], cache: Path) -> InputLog:
    log = InputLog()
    for query in spec["queries"]:
        file = locate(query, cache, max_unpacked_bytes(limits))
        records = stream_fasta(file, log, translate=spec.get("translate", False))
        log.add(file, "read", "queries", sum(1 for _ in records))
    return log

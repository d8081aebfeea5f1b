"""The stages that save the model and annotate with it."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from signpair.files import StrPath
from signpair.inputs.fetch import local_path
from signpair.inputs.log import InputLog
from signpair.pipeline import store
from signpair.pipeline.fitting import Design
from signpair.prediction.annotate import write_predictions
from signpair.prediction.model import build_model
from signpair.prediction.model_file import load_model, save_model
from signpair.similarity.scoring import Scoring
from signpair.variants import Variant


def assemble_model(
    inputs_path: StrPath,
    design: Design,
    member_paths: Mapping[Variant, StrPath],
    ensemble_path: StrPath,
    task: Mapping[str, Any],
    model_path: StrPath,
) -> None:
    model = build_model(
        store.load(inputs_path).proteins,
        design.cohorts,
        {variant: store.load(path) for variant, path in member_paths.items()},
        store.load(ensemble_path),
        scoring=Scoring(**task["scoring"]),
        statistics=design.statistics,
        settings=task["settings"],
    )
    save_model(model, model_path)


def annotate(
    paths: Mapping[str, StrPath],
    matrix_paths: Sequence[StrPath],
    task: Mapping[str, Any],
    threads: int,
) -> None:
    design = store.load(paths["design"])
    sources = {
        name: design.source(path) for name, path in zip(task["sources"], matrix_paths, strict=True)
    }
    write_predictions(
        load_model(paths["model"]),
        sources,
        store.load(paths["inputs"]).proteins,
        [local_path(query, Path(task["downloads"])) for query in task["queries"]],
        Path(paths["predictions"]),
        InputLog(),  # planning has accounted for the queries
        engine=task["engine"],
        threads=threads,
        translate=task["translate"],
    )

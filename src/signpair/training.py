"""`signpair.train`: from Python's arguments to a config, and from that to a model."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from signpair.all_terms import steps as all_terms_steps
from signpair.api.model import Model
from signpair.chosen import steps as chosen_steps
from signpair.config import Config, check_config
from signpair.files import StrPath, naming
from signpair.inputs.downloads.locator import Locator
from signpair.inputs.in_memory import paths_in, write_fasta, write_labels
from signpair.inputs.log import InputLog
from signpair.inputs.options import check_options
from signpair.reference.read import read_reference
from signpair.sources import COMPOSITION

Category = str | Mapping[str, Any]


def train(
    sequences: Any,
    annotations: Any,
    ontology: StrPath | None = None,
    categories: str | Sequence[Category] = "all",
    threads: int = 1,
    *,
    evidence: str | Sequence[str] | None = None,
    taxonomy: StrPath | None = None,
    taxa: StrPath | None = None,
) -> Model:
    """Train the model that the workflow would save, without evaluating it.

    Parameters
    ----------
    sequences
        One or more FASTA files, a mapping of id to sequence, or Biopython records.
    annotations
        One or more files, a DataFrame, a mapping of id to its label or labels, or such pairs.
    ontology
        An OBO file. A term then takes in its descendants.
    categories
        "all", for every label and ancestor; or a list of ids, names, or mappings such as
        ``{"name": "protein fate", "terms": [...]}``.
    threads
        How many cores to use. The model does not depend on it.
    evidence
        "experimental", which is the default, "all", or a list of GO's evidence codes.
    taxonomy
        NCBI's nodes.dmp, or its taxdump archive. With it, `predict` takes a `taxon`.
    taxa
        A table of proteins and taxon ids, where the other files do not give them.
    """
    check_options(
        threads=threads,
        categories=categories,
        evidence=evidence,
        ontology=ontology,
        taxonomy=taxonomy,
        taxa=taxa,
    )
    lone_category = isinstance(categories, str) and categories != "all"
    with TemporaryDirectory(prefix="signpair-") as folder, naming(folder):
        scratch, names = Path(folder), {}

        def files(name: str, data: Any, write: Callable[[Any, Path], str]) -> list[str]:
            names[str(scratch / name)] = name
            return paths_in(data) or [write(data, scratch / name)]

        dataset = {
            "name": "reference",
            "sequences": files("sequences", sequences, write_fasta),
            "annotations": files("annotations", annotations, write_labels),
            "ontology": ontology and str(ontology),
            "categories": [categories] if lone_category else _text_or_list(categories),
            "taxonomy": taxonomy and str(taxonomy),
            "taxa": taxa and str(taxa),
            "evidence": _text_or_list(evidence),
        }
        if categories != "all":
            dataset["sources"] = ["smith_waterman", COMPOSITION]
        config = check_config({"datasets": [dataset]}, "train")
        return train_dataset(config, Locator(scratch, names=names), threads, scratch)


def train_dataset(config: Config, locate: Locator, threads: int, scratch: Path) -> Model:
    """Take the workflow's steps to a model in one process. The config has a single dataset."""
    (dataset,), log = config.datasets, InputLog()
    folds = config.evaluation.folds
    reference = read_reference(dataset, dataset.matrices, folds, config.limits, locate, log)
    train_model = all_terms_steps.train if dataset.all_terms else chosen_steps.train
    model = train_model(reference, config, locate, log, threads, scratch)
    return model.with_precision(config.prediction.precision)


def _text_or_list(given: Iterable[object] | None) -> object:
    return given if isinstance(given, str | None) else list(given)

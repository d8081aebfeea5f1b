"""`signpair.train`: from Python's arguments to a config, and from that to a model."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from platformdirs import user_cache_path

from signpair.all_terms import steps as all_terms_steps
from signpair.api.model import Model
from signpair.chosen import steps as chosen_steps
from signpair.config import Config, check_config
from signpair.config_yaml import config_files, read_files
from signpair.errors import InputError, listed, suggest
from signpair.files import StrPath, naming
from signpair.inputs.downloads.locator import Locator
from signpair.inputs.in_memory import paths_in, write_fasta, write_labels
from signpair.inputs.log import InputLog
from signpair.inputs.options import check_options
from signpair.progress import say
from signpair.reference.read import read_reference
from signpair.settings import Download
from signpair.sources import COMPOSITION

Category = str | Mapping[str, Any]

EXAMPLES = 2  # of each thing that was skipped or changed


def train(
    sequences: Any = None,
    annotations: Any = None,
    ontology: StrPath | None = None,
    categories: str | Sequence[Category] = "all",
    threads: int = 1,
    *,
    evidence: str | Sequence[str] | None = None,
    taxonomy: StrPath | None = None,
    taxa: StrPath | None = None,
    config: StrPath | None = None,
    dataset: str | None = None,
    downloads: StrPath | None = None,
) -> Model:
    """Train the model that the workflow would save, without evaluating it.

    Give either `config`, or `sequences` and `annotations`.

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
        NCBI's nodes.dmp, or its taxdump archive. With the archive, a taxon can be any NCBI name.
    taxa
        A table of proteins and taxon ids, where the other files do not give them.
    config
        "swissprot", which downloads today's Swiss-Prot, GO and taxonomy; or a config file of the
        workflow, with any of its settings.
    dataset
        Which dataset of the config to train, if it has several.
    downloads
        The folder that keeps the config's downloads. The default is in your cache folder.
    """
    options = {"evidence": evidence, "ontology": ontology, "taxonomy": taxonomy, "taxa": taxa}
    check_options(threads=threads, categories=categories, **options)
    check_options(config=config, dataset=dataset, downloads=downloads)
    if config is not None:
        options |= {"sequences": sequences, "annotations": annotations}
        _refuse(options, "does not go with `config`. Set it in the config.")
        if _text_or_list(categories) != "all":
            raise InputError("`categories` does not go with `config`. Set it in the config.")
        return train_config(dataset_config(config, dataset), downloads, threads)
    if sequences is None or annotations is None:
        raise InputError('Give config="swissprot", a config file, or sequences and annotations.')
    _refuse({"dataset": dataset, "downloads": downloads}, "goes only with `config`.")
    lone_category = isinstance(categories, str) and categories != "all"
    settings = {
        "name": "reference",
        "ontology": ontology and str(ontology),
        "categories": [categories] if lone_category else _text_or_list(categories),
        "taxonomy": taxonomy and str(taxonomy),
        "taxa": taxa and str(taxa),
        "evidence": _text_or_list(evidence),
    }
    if categories != "all":
        settings["sources"] = ["smith_waterman", COMPOSITION]
    return _train_on(sequences, annotations, settings, threads)


def dataset_config(source: StrPath, name: str | None) -> Config:
    """Read a config as the workflow does, and keep only the dataset that is to be trained."""
    files = config_files(source)
    origin = " + ".join(map(str, files))
    config = check_config(read_files(files), origin)
    names = [dataset.name for dataset in config.datasets]
    if name is None and len(names) > 1:
        raise InputError(f"{origin} has the datasets {listed(names)}. Choose one with --dataset.")
    if name is not None and name not in names:
        raise InputError(f"{origin} has no dataset {name!r}. {suggest(name, names)}")
    chosen = config.datasets[0 if name is None else names.index(name)]
    return config.model_copy(update={"datasets": [chosen]})


def train_config(config: Config, downloads: StrPath | None, threads: int) -> Model:
    """Train the single dataset of a config, whose downloads are kept for the next time."""
    folder = Path(downloads or user_cache_path("signpair") / "downloads")
    if any(isinstance(file, Download) for file in config.datasets[0].files()):
        say(f"Downloads are kept in {folder}")
    locate = Locator(folder, int(config.limits.unpacked_gb * 1e9))
    with _scratch_folder() as scratch:
        return train_dataset(config, locate, threads, scratch)


def train_dataset(config: Config, locate: Locator, threads: int, scratch: Path) -> Model:
    """Take the workflow's steps to a model in one process. The config has a single dataset."""
    (dataset,), log = config.datasets, InputLog()
    folds = config.evaluation.folds
    reference = read_reference(dataset, dataset.matrices, folds, config.limits, locate, log)
    train_model = all_terms_steps.train if dataset.all_terms else chosen_steps.train
    model = train_model(reference, config, locate, log, threads, scratch)
    say("\n".join(_account(log)))
    return model.with_precision(config.prediction.precision)


def _train_on(sequences: Any, annotations: Any, settings: Mapping[str, Any], threads: int) -> Model:
    """Train a dataset whose sequences and annotations may be in memory."""
    with _scratch_folder() as scratch:
        names = {}

        def files(name: str, data: Any, write: Callable[[Any, Path], str]) -> list[str]:
            names[str(scratch / name)] = name
            return paths_in(data) or [write(data, scratch / name)]

        dataset = {
            **settings,
            "sequences": files("sequences", sequences, write_fasta),
            "annotations": files("annotations", annotations, write_labels),
        }
        config = check_config({"datasets": [dataset]}, "train")
        return train_dataset(config, Locator(scratch, names=names), threads, scratch)


@contextmanager
def _scratch_folder() -> Iterator[Path]:
    with TemporaryDirectory(prefix="signpair-") as folder, naming(folder):
        yield Path(folder)


def _account(log: InputLog) -> Iterator[str]:
    """Count what was read, changed and skipped in each file, as tables/inputs.tsv does."""
    for file in dict.fromkeys(entry.file for entry in log.entries):
        yield f"{file}:"
        for entry in log.entries:
            if entry.file == file:
                shown = entry.examples[:EXAMPLES] if entry.action != "read" else []
                examples = f", such as {', '.join(shown)}" if shown else ""
                yield f"  {entry.action:<7} {entry.count:>9,}  {entry.reason}{examples}"


def _refuse(options: Mapping[str, object], fault: str) -> None:
    """Raise an error that names the first of these options that was given."""
    for name, value in options.items():
        if value is not None:
            raise InputError(f"`{name}` {fault}")


def _text_or_list(given: Iterable[object] | None) -> object:
    return given if isinstance(given, str | None) else list(given)

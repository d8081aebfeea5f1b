"""`signpair train`."""

from argparse import Namespace

from signpair import training
from signpair.api.model import Model
from signpair.config_yaml import config_files
from signpair.outputs.destination import protect_inputs, require_writable
from signpair.progress import say


def train(arguments: Namespace) -> None:
    require_writable(arguments.output)
    model = _from_files(arguments) if arguments.config is None else _from_config(arguments)
    model.save(arguments.output)
    say(f"Saved {arguments.output}")


def _from_config(arguments: Namespace) -> Model:
    config = training.dataset_config(arguments.config, arguments.dataset)
    (dataset,) = config.datasets
    of_sources = (path for source in dataset.sources for path in source.paths())
    inputs = [*config_files(arguments.config), *dataset.paths(), *of_sources]
    protect_inputs(arguments.output, inputs)
    return training.train_config(config, arguments.downloads, arguments.threads)


def _from_files(arguments: Namespace) -> Model:
    inputs = [
        *arguments.sequences,
        *arguments.annotations,
        arguments.ontology,
        arguments.taxonomy,
        arguments.taxa,
    ]
    protect_inputs(arguments.output, filter(None, inputs))
    codes = arguments.evidence and arguments.evidence.replace(",", " ").split()
    is_word = (arguments.evidence or "").lower() in ("experimental", "all")
    evidence = arguments.evidence if is_word else codes
    return training.train(
        arguments.sequences,
        arguments.annotations,
        arguments.ontology,
        arguments.category or "all",
        arguments.threads,
        evidence=evidence,
        taxonomy=arguments.taxonomy,
        taxa=arguments.taxa,
    )

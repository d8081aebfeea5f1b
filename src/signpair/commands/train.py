"""`signpair train`."""

from argparse import Namespace

from signpair import training
from signpair.outputs.destination import protect_inputs, require_writable
from signpair.progress import say


def train(arguments: Namespace) -> None:
    inputs = [
        *arguments.sequences,
        *arguments.annotations,
        arguments.ontology,
        arguments.taxonomy,
        arguments.taxa,
    ]
    protect_inputs(arguments.output, filter(None, inputs))
    require_writable(arguments.output)
    codes = arguments.evidence and arguments.evidence.replace(",", " ").split()
    is_word = (arguments.evidence or "").lower() in ("experimental", "all")
    evidence = arguments.evidence if is_word else codes
    model = training.train(
        arguments.sequences,
        arguments.annotations,
        arguments.ontology,
        arguments.category or "all",
        arguments.threads,
        evidence=evidence,
        taxonomy=arguments.taxonomy,
        taxa=arguments.taxa,
    )
    model.save(arguments.output)
    say(f"Saved {arguments.output}")

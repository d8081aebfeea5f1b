"""The `signpair` command. Each subcommand imports what it needs, so that --help is instant."""

import argparse
import os
import shlex
import sys
import threading
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import get_args

from signpair.align import SEARCH_ENGINES
from signpair.errors import InputError, explained, is_out_of_memory
from signpair.garbage import collect_less_often
from signpair.model.request import Ids
from signpair.outputs import FORMATS
from signpair.registry import imported
from signpair.stopping import run_exit_handlers, tidy_on_signals
from signpair.version import __version__

# As a shell reports a program that SIGINT or SIGPIPE ended.
INTERRUPTED, PIPE_CLOSED = 130, 141
# These options of `train` say what a config would.
FILE_OPTIONS = ("sequences", "annotations", "ontology", "evidence", "taxonomy", "taxa", "category")


def main(argv: Sequence[str] | None = None) -> int:
    collect_less_often()
    arguments = _arguments(argv)
    try:
        with tidy_on_signals():
            arguments.run(arguments)
    except BrokenPipeError:
        # Python flushes standard output as it exits, and would complain again.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return PIPE_CLOSED
    except KeyboardInterrupt:
        if sum(not thread.daemon for thread in threading.enumerate()) > 1:
            run_exit_handlers()
            os._exit(INTERRUPTED)  # or Python would wait for them, deep in a compiled loop
        return INTERRUPTED
    except Exception as error:
        if not (isinstance(error, InputError | OSError) or is_out_of_memory(error)):
            raise
        print(f"signpair: error: {explained(error)}", file=sys.stderr)
        return 1
    return 0


def _arguments(argv: Sequence[str] | None) -> argparse.Namespace:
    parser = _parser()
    arguments, surplus = parser.parse_known_args(argv)
    if surplus and "fasta" in arguments and not any(word.startswith("-") for word in surplus):
        parser.error(
            f"predict takes one file at a time, not {len(surplus) + 1}. For several genomes, run: "
            "signpair annotate MODEL GENOME... -o DIR"
        )
    if surplus:
        parser.error(f"unrecognized arguments: {' '.join(surplus)}")
    return arguments


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="signpair", description="Predict protein function from sequence similarity."
    )
    parser.add_argument("--version", action="version", version=f"signpair {__version__}")
    commands = parser.add_subparsers(title="commands", required=True)
    for name, summary, declare in (
        ("init", "make a folder in which the workflow runs", _declare_init),
        ("train", "train a model on proteins and their labels", _declare_train),
        ("annotate", "give a genome's proteins names, EC numbers and GO terms", _declare_annotate),
        ("predict", "annotate proteins with a saved model", _declare_predict),
        ("explain", "show the reasons for a protein's probabilities", _declare_explain),
    ):
        description = f"{summary[0].upper()}{summary[1:]}."
        declare(commands.add_parser(name, help=summary, description=description))
    return parser


def _declare_init(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("folder", metavar="DIR", type=Path, help="made if it does not exist")
    parser.set_defaults(run=_init)


def _declare_train(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("-o", "--output", metavar="MODEL", type=_file, required=True)
    parser.add_argument("--threads", metavar="N", type=_at_least_one, default=1, help="default: 1")

    add = parser.add_argument_group("from a config").add_argument
    config = "swissprot, for today's Swiss-Prot, GO and taxonomy; or a config file of the workflow"
    add("--config", metavar="swissprot|FILE", help=config)
    add("--dataset", metavar="NAME", help="which to train, if the config has several")
    downloads = "where downloads are kept; default: signpair in your cache folder"
    add("--downloads", metavar="DIR", type=Path, help=downloads)

    add = parser.add_argument_group("or from files").add_argument
    files = partial(add, metavar="FILE", type=Path, nargs="+", action="extend")
    files("--sequences", help="the reference proteins, as FASTA or UniProt's flat file")
    files("--annotations", help="their labels: GAF, a flat file, or a table of proteins and labels")
    add("--ontology", metavar="OBO", type=Path, help="a term then takes in its descendants")
    add("--evidence", metavar="E", help="experimental (default), all, or codes: IDA,IMP")
    add("--taxonomy", metavar="NODES", type=Path, help="NCBI's nodes.dmp, or its taxdump archive")
    add("--taxa", metavar="FILE", type=Path, help="proteins and taxon ids, if no other file says")
    category = "an id or a name; repeat it for each. Default: every label and ancestor"
    add("--category", metavar="C", action="append", help=category)
    parser.set_defaults(run=partial(_train, parser))


def _declare_annotate(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("model", metavar="MODEL", type=Path, help="from `signpair train` or the workflow")
    genomes = "GenBank, EMBL, GFF3 with its sequence, FASTA of proteins or contigs, or a folder"
    add("genomes", metavar="GENOME", type=Path, nargs="+", help=genomes)
    add("-o", "--output", metavar="DIR", type=Path, required=True, help="made if it does not exist")
    add("--gff", metavar="FILE", type=Path, help="the genes of one FASTA file")
    add("--taxon", metavar="T", help="NCBI's id, a name or a GTDB lineage; default: the file's")
    code = "NCBI's table; default: the file's"
    add("--genetic-code", metavar="N", type=_at_least_one, help=code)
    _declare_model_options(parser)
    parser.set_defaults(run=_command("annotate:annotate"))


def _declare_predict(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("model", metavar="MODEL", type=Path, help="from `signpair train` or the workflow")
    add("fasta", metavar="FASTA", type=Path, help="proteins, GenBank or EMBL; - for standard input")
    output = "compressed if it ends in .gz, .bz2, .xz or .zst; default: standard output"
    add("-o", "--output", metavar="FILE", type=_file, default="-", help=output)
    formats = "; ".join(f"{name}: {entry.summary}" for name, entry in FORMATS.items())
    add("--format", metavar="F", choices=FORMATS, default="tsv", help=f"{formats}. Default: tsv")
    least = "leave out rows below it; default: 0, but with all terms 0.1, or 0.01 for cafa"
    add("--min-probability", metavar="P", type=_probability, help=least)
    add("--calls-only", action="store_true", help="leave out rows that are not calls")
    add("--most-specific", action="store_true", help="leave out terms that a lower one implies")
    spelling = "accession writes sp|P0A7G6|RECA_ECOLI as P0A7G6; default: full"
    add("--ids", choices=get_args(Ids), default="full", help=spelling)
    _declare_search(parser)
    parser.set_defaults(run=_command("predict:predict"))


def _declare_explain(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("model", metavar="MODEL", type=Path, help="from `signpair train` or the workflow")
    add("query", metavar="QUERY", help="a FASTA, GenBank or EMBL file, or a bare sequence")
    _declare_search(parser)
    parser.set_defaults(run=_command("predict:explain"))


def _declare_search(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    taxon = "NCBI's id, a name or a GTDB lineage: terms that this organism cannot have are dropped"
    add("--taxon", metavar="T", help=taxon)
    engine = "what finds the candidates, in a model with `search`; default: as in training"
    add("--engine", choices=SEARCH_ENGINES, help=engine)
    hit = "a call needs a significant hit that has the term"
    add("--require-hit", action="store_true", help=hit)
    add("--translate", action="store_true", help="the queries are coding DNA")
    code = "NCBI's table, for headers without [transl_table=]; default: 1"
    add("--genetic-code", metavar="N", type=_at_least_one, default=1, help=code)
    _declare_model_options(parser)


def _declare_model_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    call = "the probability from which a term is called; default: the model's"
    add("--precision", metavar="P", type=partial(_probability, least=1e-9), help=call)
    add("--threads", metavar="N", type=_at_least_one, default=1, help="default: 1")
    where = "where to find the model's ESM-2 weights; default: where they were in training"
    add("--language-model", metavar="DIR", action="append", default=[], help=where)


def _file(text: str) -> Path:
    """A Path would drop the slash, and so make a file of what was meant as a folder."""
    if text.endswith("/"):
        raise argparse.ArgumentTypeError(f"{text!r} is a folder. Add the name of a file in it")
    return Path(text)


def _probability(text: str, least: float = 0) -> float:
    with suppress(ValueError):
        if least <= float(text) <= 1:
            return float(text)
    raise argparse.ArgumentTypeError(f"{text!r} is not a probability, such as 0.7")


def _at_least_one(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number of 1 or more")
    return int(text)


def _init(arguments: argparse.Namespace) -> None:
    from signpair.bundle import init_folder

    init_folder(arguments.folder)
    print(f"Ready. Now run:\n\n  cd {shlex.quote(str(arguments.folder))} && snakemake --cores all")


def _train(parser: argparse.ArgumentParser, arguments: argparse.Namespace) -> None:
    """Check that the options name either a config or files, and train."""
    given = [name for name, value in vars(arguments).items() if value is not None]
    if "config" in given:
        if strays := [name for name in given if name in FILE_OPTIONS]:
            parser.error(f"--{strays[0]} does not go with --config. Set it in the config.")
    elif "sequences" not in given or "annotations" not in given:
        parser.error("give --config swissprot, --config FILE, or --sequences and --annotations")
    elif strays := [name for name in given if name in ("dataset", "downloads")]:
        parser.error(f"--{strays[0]} goes only with --config")
    _command("train:train")(arguments)


def _command(name: str) -> Callable[[argparse.Namespace], None]:
    return lambda arguments: imported("signpair.commands", name)(arguments)

"""The calls as a GO annotation file, version 2.2."""

import re
from collections.abc import Iterable, Iterator
from datetime import date
from itertools import chain

from signpair.bundle import GENE_ONTOLOGY
from signpair.data.headers import accession, gene_name, header_taxon, is_uniprot_accession
from signpair.data.main_clades import ncbi_id
from signpair.data.ontology import Ontology
from signpair.inputs.labels.ontology import read_ontology
from signpair.inputs.log import InputLog
from signpair.inputs.text.file import InputFile
from signpair.model.request import Request
from signpair.model.results import Prediction, Result
from signpair.model.trained import TrainedModel
from signpair.outputs.terms import writable_terms
from signpair.version import __version__

DATABASE = "signpair"
UNIDENTIFIED = 32644  # NCBI's taxon for an unknown organism
PROTEIN_COMPLEX = "GO:0032991"
ASPECTS = {
    "molecular_function": ("F", "enables"),
    "biological_process": ("P", "involved_in"),
    "cellular_component": ("C", "located_in"),
}
GO_RELEASES = "http://purl.obolibrary.org/obo/go/releases"
# An IEA row must say what it was inferred from. This stands in where no hit has the term.
NO_SUPPORTER = f"{DATABASE}:model"

_DATE = re.compile(r"\d{4}-\d\d-\d\d")
_AFTER_NAME = re.compile(r"(?:^| )(?:OS|GN)=")
# MAKER and other pipelines copy the header of a protein's best hit into its own, after these words.
_QUOTED_HIT = re.compile(r"\bSimilar to |\b(?:sp|tr)\||\bUniRef\d+_|\([^()]*\bOX=")


def lines(
    results: Iterable[Result], model: TrainedModel, request: Request, log: InputLog
) -> Iterator[str]:
    ontology, today = _ontology(model), date.today()
    writable = writable_terms(model, lambda t: ontology.aspects.get(t.id) in ASPECTS, "GAF", log)
    header = {"gaf-version": "2.2", "generated-by": DATABASE, "date-generated": today.isoformat()}
    if released := _DATE.search(ontology.release):
        header["go-version"] = f"{GO_RELEASES}/{released[0]}/go.owl"
    rows = (
        "\t".join(_cells(result, call, ontology, request.taxon, today)) + "\n"
        for result in results
        for call in result.predictions
        if call.term.key in writable
    )
    return chain((f"!{key}: {value}\n" for key, value in header.items()), rows)


def _ontology(model: TrainedModel) -> Ontology:
    """A model of format 1, or one trained without an ontology, does not know its terms' aspects."""
    if any(term.id.startswith("GO:") and not term.aspect for term in model.labels.terms):
        return read_ontology(InputFile(GENE_ONTOLOGY, "the bundled ontology"), InputLog())
    return model.labels.ontology


def _cells(
    result: Result, call: Prediction, ontology: Ontology, taxon: int | None, today: date
) -> list[str]:
    term = call.term.id
    aspect, relation = ASPECTS[ontology.aspects[term]]
    if aspect == "C" and PROTEIN_COMPLEX in {term, *ontology.ancestors(term)}:
        relation = "part_of"
    protein, own_words = _local_id(result.protein), _own_words(result)
    symbol = _one_value(gene_name(own_words)) or protein
    product = _one_value(_AFTER_NAME.split(result.description)[0])
    supporters = "|".join(f"{_database(name)}:{name}" for name in map(_local_id, call.supporters))
    taxon = (taxon and ncbi_id(taxon)) or header_taxon(own_words) or UNIDENTIFIED
    return [
        *(_database(protein), protein, symbol, relation, term),
        *(f"{DATABASE}:{__version__}", "IEA", supporters or NO_SUPPORTER, aspect, product, ""),
        *("protein", f"taxon:{taxon}", f"{today:%Y%m%d}", DATABASE, "", ""),
    ]


def _own_words(result: Result) -> str:
    """Return the part of a description that is about the protein itself, and not about a hit."""
    if is_uniprot_accession(accession(result.protein)):
        return result.description
    return _QUOTED_HIT.split(result.description)[0]


def _one_value(text: str) -> str:
    """A tab would start a new column, and a bar a second value."""
    return " ".join(text.replace("|", "/").split())


def _database(name: str) -> str:
    return "UniProtKB" if is_uniprot_accession(name) else DATABASE


def _local_id(name: str) -> str:
    """Bars and commas separate the ids of a cell."""
    return accession(name).replace("|", "_").replace(",", "_")

"""The calls as a GO annotation file, version 2.2."""

from collections.abc import Iterable, Iterator
from datetime import date
from itertools import chain

from signpair.bundle import GENE_ONTOLOGY
from signpair.data.headers import accession, gene_name, header_taxon, is_uniprot_accession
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


def lines(
    results: Iterable[Result], model: TrainedModel, request: Request, log: InputLog
) -> Iterator[str]:
    ontology, today = _ontology(model), date.today()
    writable = writable_terms(model, lambda t: ontology.aspects.get(t.id) in ASPECTS, "GAF", log)
    header = {"gaf-version": "2.2", "generated-by": DATABASE, "date-generated": today.isoformat()}
    header |= {"go-version": ontology.release} if ontology.release else {}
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
    symbol = gene_name(result.description) or _local_id(result.protein)
    supporters = "|".join(f"{_database(name)}:{name}" for name in map(_local_id, call.supporters))
    taxon = taxon or header_taxon(result.description) or UNIDENTIFIED
    return [
        *(_database(result.protein), result.protein, symbol, relation, term),
        *(f"{DATABASE}:{__version__}", "IEA", supporters, aspect, result.description, ""),
        *("protein", f"taxon:{taxon}", f"{today:%Y%m%d}", DATABASE, "", ""),
    ]


def _database(name: str) -> str:
    return "UniProtKB" if is_uniprot_accession(name) else DATABASE


def _local_id(name: str) -> str:
    """Bars and commas separate the ids of a cell."""
    return accession(name).replace("|", "_").replace(",", "_")

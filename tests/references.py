"""Invented proteins in the formats of UniProt, GO and NCBI, for references of several species."""

import io
import tarfile
import textwrap

from pydantic_core import to_jsonable_python

from signpair.inputs.dataset import DatasetReader
from signpair.inputs.downloads.locator import Locator
from signpair.settings import ReferenceSettings

CYCLE, MITOSIS, TRANSPORT, KINASE = (f"GO:000000{number}" for number in range(1, 5))
HUMAN, MOUSE, COLI, K12, MG1655, OLD_COLI = 9606, 10090, 562, 83333, 511145, 662101
TREE = [
    (1, 1, "no rank"),
    (2, 1, "superkingdom"),
    (COLI, 2, "species"),
    (K12, COLI, "strain"),
    (MG1655, K12, "no rank"),
    (40674, 1, "class"),
    (HUMAN, 40674, "species"),
    (MOUSE, 40674, "species"),
]


def dump(rows):
    return "".join("\t|\t".join(map(str, row)) + "\t|\n" for row in rows)


NODES = dump((*node, "", 0, 1, 11) for node in TREE)
TAXDUMP = {
    "merged.dmp": dump([(OLD_COLI, COLI)]),
    "names.dmp": dump([(1, "root", "", "scientific name")]),
    "nodes.dmp": NODES,
}


def tar_gz(files):
    with tarfile.open(fileobj=(stream := io.BytesIO()), mode="w:gz") as archive:
        for name, text in files.items():
            entry = tarfile.TarInfo(name)
            entry.size = len(text)
            archive.addfile(entry, io.BytesIO(text.encode()))
    return stream.getvalue()


def gaf_row(accession, symbol, term, taxon, code="IDA", synonyms=""):
    cells = ["DB", accession, symbol, "", term, "PMID:1", code, "", "P", "", synonyms, "protein"]
    return "\t".join([*cells, f"taxon:{taxon}", "20200101", "DB"]) + "\n"


def flat_entry(
    accession,
    terms=(),
    taxon=K12,
    sequence="MKVLAE",
    status="Reviewed",
    de="RecName: Full=Protein A;",
    gn="Name=abcA;",
    os="Escherichia coli (strain K12).",
):
    """`terms` are pairs of a GO id and an evidence code."""
    tens = " ".join(textwrap.wrap(sequence, 10))
    blocks = [
        ("ID", f"{accession}_TEST              {status};         {len(sequence)} AA."),
        ("AC", f"{accession}; Q99999;"),
        ("DT", "01-APR-1990, integrated into UniProtKB/Swiss-Prot."),
        ("DT", "20-JUN-2002, sequence version 2.\n16-MAY-2020, entry version 95."),
        ("DE", de),
        ("GN", gn),
        ("OS", os),
        ("OX", f"NCBI_TaxID={taxon} {{ECO:0000313|EMBL:AAA00001.1}};"),
        ("OH", "NCBI_TaxID=9913; Bos taurus (Bovine)."),
        ("CC", "-!- FUNCTION: Unlike GO:0000003, and see OX=7."),
        ("DR", "GeneID; 947170; -."),
        *(("DR", f"GO; {term}; P:a name; with, marks; {code}:UniProtKB.") for term, code in terms),
        ("PE", "1: Evidence at protein level;"),
        ("SQ", f"SEQUENCE   {len(sequence)} AA;  700 MW;  700B468E4D251994 CRC64;"),
        ("  ", textwrap.fill(tens, 65)),
    ]
    lines = (f"{code}   {line}\n" for code, text in blocks for line in text.splitlines())
    return "".join(lines) + "//\n"


def read_all(folder, log, **keys):
    """With `categories: all`, unless the keys say otherwise."""
    given = to_jsonable_python({"name": "test", "categories": "all", **keys})
    settings = ReferenceSettings.model_validate(given)
    reader = DatasetReader(settings, Locator(folder / "downloads"), log)
    return reader.labelled(reader.proteins([]), 1)


def terms_by_protein(proteins, labels):
    rows = zip(proteins.ids, labels.positive.toarray(), strict=True)
    return {name: {labels.terms[term].key for term in row.nonzero()[0]} for name, row in rows}


def warnings_in(log):
    return [str(entry) for entry in log.entries if entry.action == "warning"]

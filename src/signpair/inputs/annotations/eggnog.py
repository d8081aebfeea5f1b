"""This module reads the .emapper.annotations of eggNOG-mapper, from version 1.0 to 2.1."""

import re
from dataclasses import replace

from signpair.inputs.annotations.any_table import read_tool_table, tool_table
from signpair.inputs.annotations.context import AnnotationFile, Context
from signpair.inputs.labels.annotations import Annotations
from signpair.inputs.labels.cells import EACH_LETTER
from signpair.inputs.tables.protein_table import ProteinTable
from signpair.inputs.text.table import Row

SEED, EVALUE, SCORE = 1, 2, 3
NEEDS = "a row of eggNOG-mapper needs more than 3 columns"

_KEGG = ["KEGG_ko", "KEGG_Pathway", "KEGG_Module", "KEGG_Reaction", "KEGG_rclass", "BRITE"]
_FUNCTIONS = ["Preferred_name", "GOs", "EC", *_KEGG, "KEGG_TC", "CAZy", "BiGG_Reaction"]
_START = ["query", "seed_ortholog", "evalue", "score"]
_GROUPS = ["eggNOG_OGs", "max_annot_lvl", "COG_category", "Description"]
_HEADER_2_1 = [*_START, *_GROUPS, *_FUNCTIONS, "PFAMs"]
_HEADER_2_0 = [*_START, "best_tax_level", *_FUNCTIONS, "taxonomic scope", "eggNOG OGs"]
_HEADER_2_0 += ["best eggNOG OG", "COG Functional cat.", "eggNOG free text desc."]

_SEED_HEADING = re.compile(r"(?i)seed[_ ](?:eggnog[_ ])?ortholog")
_SEED = re.compile(r"\d+\.\S+")  # A seed ortholog is a taxon and a protein.
_GROUP = re.compile(r"\w+@\w+")
_GO_HEADING = re.compile(r"(?i)GOs|GO_terms")
_LETTERS_HEADING = re.compile(r"(?i)COG.*cat|og_cat")
_PROSE_HEADING = re.compile(r"(?i)desc|eggNOG annot|Preferred_name|gene_name")


def recognises(opened: AnnotationFile, context: Context) -> bool:
    return opened.has_row(lambda row: _is_header(row) or bool(_header_for(row)))


def read(opened: AnnotationFile, context: Context) -> Annotations:
    table = tool_table(opened, context, _fits, NEEDS)
    # Version 2.0.0 heads only its first 17 columns, and users often strip the header with the #.
    usual = next(filter(None, map(_header_for, opened.table.sample)), [])
    table = replace(table, header=table.header + usual[len(table.header) :])
    go = [column for column, name in enumerate(table.header) if _GO_HEADING.fullmatch(name)]
    default = go[0] if go and context.ontology else None
    return read_tool_table(table, default, lambda column: _separator(table, column), context)


def _is_header(row: Row) -> bool:
    return bool(_SEED_HEADING.fullmatch(row.get(SEED))) and "value" in row.get(EVALUE).casefold()


def _fits(row: Row) -> bool:
    return len(row.cells) > SCORE


def _header_for(row: Row) -> list[str]:
    """Return the header of the version that puts orthologous groups where this row has them."""
    if _SEED.fullmatch(row.get(SEED)):
        for header, groups in ((_HEADER_2_1, 4), (_HEADER_2_0, 18)):
            if _GROUP.match(row.get(groups)) and len(row.cells) <= len(header):
                return header
    return []


def _separator(table: ProteinTable, column: int) -> str:
    if _LETTERS_HEADING.search(heading := table.heading(column)):
        return EACH_LETTER
    return "\t" if _PROSE_HEADING.search(heading) else ","

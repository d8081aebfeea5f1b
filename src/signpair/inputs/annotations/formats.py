"""The formats of annotation files, each known by its content. The first that fits reads a file."""

from collections.abc import Callable
from typing import NamedTuple

from signpair.inputs.annotations import (
    any_table,
    eggnog,
    fasta_headers,
    flat_file,
    gaf,
    gene2go,
    gff3,
    gmt,
    go_slim,
    gpad,
    interproscan,
)
from signpair.inputs.annotations.context import AnnotationFile, Context
from signpair.inputs.labels.annotations import Annotations


class Format(NamedTuple):
    recognises: Callable[[AnnotationFile, Context], bool]
    read: Callable[
        [AnnotationFile, Context], Annotations | gaf.Gaf
    ]  # GAFs are joined later, together


FORMATS = {
    "FASTA headers": Format(fasta_headers.recognises, fasta_headers.read),
    "UniProt flat file": Format(flat_file.recognises, flat_file.read),
    "GAF": Format(gaf.recognises, gaf.read),
    "GPAD": Format(gpad.recognises, gpad.read),
    "gene2go": Format(gene2go.recognises, gene2go.read),
    "GFF3": Format(gff3.recognises, gff3.read),
    "eggNOG-mapper": Format(eggnog.recognises, eggnog.read),
    "InterProScan": Format(interproscan.recognises, interproscan.read),
    "SGD's GO slim mapping": Format(go_slim.recognises, go_slim.read),
    "GMT": Format(gmt.recognises, gmt.read),
    "table": Format(lambda *_: True, any_table.read),
}

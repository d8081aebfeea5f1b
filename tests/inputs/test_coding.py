"""DNA that is not coding sequence never becomes a protein."""

import random

import pytest
from Bio.Data.CodonTable import standard_dna_table
from Bio.Seq import reverse_complement, translate

from signpair.errors import InputError
from signpair.inputs.sequences.coding import BAD_QUALIFIER, MANY_STOPS
from signpair.inputs.sequences.fasta import read_fasta, stream_fasta

RANDOM = random.Random(0)
CODONS = sorted(standard_dna_table.forward_table)
GENES = [f"ATG{''.join(RANDOM.choices(CODONS, k=200))}TAA" for _ in range(30)]
PROTEINS = [translate(gene, to_stop=True) for gene in GENES]


def fasta(sequences, header=""):
    return "".join(f">g{n}{header}\n{bases}\n" for n, bases in enumerate(sequences))


@pytest.mark.parametrize(
    "sequences",
    [
        ["TTCA".join(GENES[:5]), "GA".join(GENES[5:9])],
        ["TTCA".join(GENES) * 20],
        [GENES[0], *(f"GCTTAGC{gene}TTAAAAAA" for gene in GENES[1:4])],
        list(map(reverse_complement, GENES)),
    ],
    ids=["contigs", "chromosome", "transcripts", "reverse strand"],
)
def test_contigs_and_transcripts_are_refused_before_any_record(write, log, sequences):
    path = write(fasta(sequences))
    with pytest.raises(InputError, match=r"not hold coding sequences.*Prodigal.*TransDecoder"):
        next(stream_fasta(path, log, translate=True))
    with pytest.raises(InputError, match=r"holds nucleotides.*contigs or transcripts"):
        next(stream_fasta(path, log))


def test_the_wrong_genetic_code_is_named(write, log):
    path = write(fasta(f"ATGTGA{gene}" for gene in GENES))
    with pytest.raises(InputError, match=r"20 of the first 20.*genetic code 11"):
        read_fasta(path, log, translate=True, genetic_code=11)
    proteins = read_fasta(path, log, translate=True, genetic_code=4)
    assert proteins.sequences == [f"MW{protein}" for protein in PROTEINS]


def test_a_lone_selenoprotein_and_marked_pseudogenes_are_read(write, log):
    lone = write(fasta([f"ATGTGA{GENES[0]}"]))
    assert read_fasta(lone, log, translate=True).sequences == [f"MX{PROTEINS[0]}"]
    marked = write(fasta((f"ATGTGA{gene}" for gene in GENES), " [pseudo=true]"))
    assert len(read_fasta(marked, log, translate=True)) == len(GENES)


def test_a_contig_among_genes_gets_a_note_and_no_sequence(write, log, logged):
    path = write(fasta([*GENES, "TTCA".join(GENES[:5])]))
    *genes, contig = stream_fasta(path, log, translate=True)
    assert [gene.sequence for gene in genes] == PROTEINS
    assert (contig.sequence, contig.problem) == ("", MANY_STOPS)
    assert logged(MANY_STOPS, "warning") == 1


@pytest.mark.parametrize(
    ("qualifier", "note"),
    [("[transl_table=7]", "no genetic code 7"), ("[frame=-1]", "no frame '-1'")],
)
def test_a_bad_qualifier_costs_one_record(write, log, logged, qualifier, note):
    path = write(f">bad {qualifier}\n{GENES[0]}\n>good\n{GENES[1]}\n")
    bad, good = stream_fasta(path, log, translate=True)
    assert note in bad.problem
    assert (bad.sequence, good.sequence) == ("", PROTEINS[1])
    assert logged(BAD_QUALIFIER, "warning") == 1
    assert read_fasta(path, log, translate=True).ids == ["good"]

import warnings
from urllib.parse import unquote

import pytest
from Bio import BiopythonWarning, SeqIO
from Bio.Seq import reverse_complement
from hypothesis import example, given
from hypothesis import strategies as st

from made_genomes import (
    annotations,
    assert_valid_gff3,
    chromosome,
    encoded,
    genbank,
    gff,
    junk,
    needs_gt,
    protein,
    read,
    translations,
)
from signpair.inputs.genomes.read import read_genome
from signpair.inputs.log import InputLog
from signpair.outputs.genome import write_faa, write_genbank, write_gff3

A, B = protein(1), protein(2)
DNA = encoded(A) + junk(0, 27) + reverse_complement(encoded(B))  # A is 1..123, and B 151..273.
LONG_NAME = "NODE_1_length_273_cov_12.345678_" + "x" * 40
GIVEN = (
    f'CDS 1..123|locus_tag="a"|gene="old"|product="2,3-mutase; long"|EC_number="5.4.2.-"'
    f'|db_xref="COG:COG1"|note="mine"|odd="kept"|translation="{A}"'
)
GENOMES = {
    "GenBank": genbank(
        'source 1..273|organism="Bacillus subtilis"',
        'gene 1..123|locus_tag="a"|gene="old"',
        GIVEN,
        'tRNA join(125..130,135..145)|product="tRNA-Ala"',
        'misc_feature 146^147|note="site"',
        'CDS complement(151..>273)|locus_tag="b"|codon_start=1',
        'CDS 130..149|locus_tag="c"|pseudo|product="broken"',
        dna=DNA,
    ),
    "across the origin": genbank(
        'gene join(224..273,1..73)|locus_tag="a"',
        'CDS join(224..273,1..73)|locus_tag="a"',
        dna=DNA[50:] + DNA[:50],
        topology="circular",
    ),
    "across the origin, reversed": genbank(
        'CDS complement(join(201..273,1..50))|locus_tag="a"',
        dna=reverse_complement(DNA[50:] + DNA[:50]),
        topology="circular",
    ),
    "isoforms": genbank(
        'gene 1..123|gene="g"',
        'mRNA 1..123|gene="g"',
        'mRNA join(1..31,62..123)|gene="g"',
        'CDS join(1..31,62..123)|gene="g"|protein_id="short"',
        'CDS 1..123|gene="g"|protein_id="long"',
        dna=DNA,
    ),
    "trans-spliced": genbank(
        'gene 1..273|locus_tag="a"',
        'CDS join(complement(243..273),32..123)|locus_tag="a"|trans_splicing',
        dna=DNA,
    ),
    "faulty GFF3": gff(
        "CDS 1 31 + . ID=a;Parent=absent;EC_number=1.1.1.1;Note=;",
        "CDS 62 123 + 0 ID=a;Parent=absent",
        "gene 151 273 - . ID=a;Is_circular=false",
        "CDS 151 273 - 0 ID=b",
        dna=DNA,
    ),
    "long names": gff("CDS 1 123 + 0 .", dna=DNA).replace("c1", LONG_NAME),
    "bare contigs": f">c;1 circular=true\n{chromosome([protein(n, 300) for n in range(4)])}\n",
}


def read_back(path):
    with warnings.catch_warnings(), path.open() as handle:
        warnings.simplefilter("error", BiopythonWarning)
        return SeqIO.read(handle, "genbank")


def gff_rows(path):
    """Parse GFF3 by its specification, without the reader under test."""
    rows = [line.split("\t") for line in path.read_text().splitlines() if "\t" in line]
    for row in rows:
        pairs = (pair.split("=") for pair in row[8].split(";") if pair != ".")
        row[8] = {key: [unquote(value) for value in text.split(",")] for key, text in pairs}
    return rows


@needs_gt
@pytest.mark.parametrize("name", GENOMES)
def test_gff3_is_valid(tmp_path, name):
    genome = read(tmp_path, GENOMES[name])
    write_gff3(genome, annotations(genome), tmp_path / "out")
    assert_valid_gff3(tmp_path / "out")


@pytest.mark.parametrize("name", GENOMES)
def test_genbank_reads_back_with_dna_that_gives_its_translations(tmp_path, name):
    genome = read(tmp_path, GENOMES[name])
    write_genbank(genome, annotations(genome), tmp_path / "out")
    record = read_back(tmp_path / "out")
    assert (record.name, record.seq) == (genome.contigs[0].name, genome.contigs[0].seq)
    genes = [feature for feature in record.features if "translation" in feature.qualifiers]
    assert len(genes) == sum(not p.record.is_pseudo for p in genome.proteins)
    for cds in genes:
        from_dna = cds.translate(record.seq, cds=False).rstrip("*")
        assert from_dna[1:] == cds.qualifiers["translation"][0][1:]


@pytest.mark.parametrize("write", [write_gff3, write_genbank])
@pytest.mark.parametrize("name", GENOMES)
def test_annotating_our_own_output_changes_nothing(tmp_path, name, write):
    genome = read(tmp_path, GENOMES[name])
    write(genome, annotations(genome), tmp_path / "first")
    again = read_genome(tmp_path / "first", InputLog())
    assert list(translations(again).values()) == list(translations(genome).values())
    write(again, annotations(again), tmp_path / "second")
    assert (tmp_path / "second").read_text() == (tmp_path / "first").read_text()


def test_genbank_keeps_all_that_was_given(tmp_path):
    genome = read(tmp_path, GENOMES["GenBank"])
    write_genbank(genome, annotations(genome), tmp_path / "out")
    features = read_back(tmp_path / "out").features
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        before = SeqIO.read(tmp_path / "genome", "genbank").features
    assert [(f.type, f.location) for f in features] == [(f.type, f.location) for f in before]
    assert [n for n, feature in enumerate(features) if feature != before[n]] == [2, 5]
    assert features[2].qualifiers == before[2].qualifiers | {
        "product": ["enolase"],
        "EC_number": ["5.4.2.-", "4.2.1.11"],
        "db_xref": ["COG:COG1", "GO:0004634"],
        "note": ["mine", "given product: 2,3-mutase; long", "predicted gene: eno"],
    }
    assert features[5].qualifiers["gene"] == ["eno"]


def test_genbank_becomes_gff3(tmp_path):
    genome = read(tmp_path, GENOMES["GenBank"])
    write_gff3(genome, annotations(genome), tmp_path / "out")
    rows = gff_rows(tmp_path / "out")
    assert [" ".join([*row[2:5], row[6]]) for row in rows] == [
        *("region 1 273 +", "gene 1 123 +", "CDS 1 123 +"),
        *("tRNA 125 145 +", "exon 125 130 +", "exon 135 145 +"),
        *("sequence_feature 146 146 +", "CDS 151 273 -", "CDS 130 149 +"),
    ]
    assert rows[2][8] == {
        "ID": ["a"],
        "Parent": ["gene-a"],
        "locus_tag": ["a"],
        "gene": ["old"],
        "product": ["enolase"],
        "ec_number": ["5.4.2.-", "4.2.1.11"],
        "Dbxref": ["COG:COG1"],
        "Ontology_term": ["GO:0004634"],
        "Note": ["mine", "given product: 2,3-mutase; long", "predicted gene: eno"],
        "odd": ["kept"],
    }
    assert rows[7][8]["end_range"] == ["273", "."]
    assert rows[8][8] == {
        "ID": ["c"],
        "locus_tag": ["c"],
        "pseudo": ["true"],
        "product": ["broken"],
    }


def test_each_isoform_gets_its_own_mrna(tmp_path):
    genome = read(tmp_path, GENOMES["isoforms"])
    write_gff3(genome, annotations(genome), tmp_path / "out")
    links = [
        (row[8]["ID"], row[8]["Parent"]) for row in gff_rows(tmp_path / "out") if row[2] == "CDS"
    ]
    assert links == [(["short"], ["mRNA-g_2"])] * 2 + [(["long"], ["mRNA-g"])]


def test_gff3_keeps_its_other_lines_as_they_were(tmp_path):
    rows = (
        "gene 1 123 + . ID=g;Alias=x,y",
        "CDS 1 123 + 0 ID=a;Parent=g",
        "repeat 5 9 . . n=a%3Bb",
    )
    text = gff(*rows).replace("3\n", "3\n##sequence-region c1 1 500\n#!build 7\n", 1) + "###\n"
    genome = read(tmp_path, f">a\n{A}\n", text)
    write_gff3(genome, annotations(genome), tmp_path / "out")
    added = ";product=enolase;gene=eno;ec_number=4.2.1.11;Ontology_term=GO:0004634"
    assert (tmp_path / "out").read_text() == text.replace("Parent=g", f"Parent=g{added}")


@given(
    st.text(st.sampled_from('ab /"=;,%&\t\nβ>#'), min_size=1, max_size=150).map(lambda t: f"x{t}x")
)
@example('a "quoted" /word ' * 9 + "x" * 70)
def test_any_text_reads_back_from_each_format(tmp_path_factory, product):
    folder = tmp_path_factory.mktemp("text")
    genome = read(folder, gff("CDS 1 123 + 0 ID=a", dna=DNA))
    for write in write_gff3, write_genbank, write_faa:
        write(genome, annotations(genome, product), folder / write.__name__)
    assert gff_rows(folder / "write_gff3")[0][8]["product"] == [product]
    on_one_line = product.replace("\t", " ").replace("\n", " ")
    assert read_back(folder / "write_genbank").features[1].qualifiers["product"] == [on_one_line]
    assert SeqIO.read(folder / "write_faa", "fasta").description.split() == ["a", *product.split()]


def test_proteins_go_out_as_they_came(tmp_path):
    genome = read(tmp_path, f">a old\n{A}U{B}*\n>empty\n>b [pseudo=true]\n{B}\n")
    write_faa(genome, annotations(genome), tmp_path / "out")
    records = [(r.description, str(r.seq)) for r in SeqIO.parse(tmp_path / "out", "fasta")]
    assert records == [("a enolase", f"{A}U{B}"), ("b enolase [pseudo=true]", B)]


def test_a_region_of_gff3_becomes_a_source_with_its_organism(tmp_path):
    text = gff("region 1 273 + . ID=c1", "CDS 1 123 + 0 ID=a", dna=DNA)
    genome = read(tmp_path, f"# organism Bacillus subtilis\n{text}")
    write_genbank(genome, annotations(genome), tmp_path / "out.gbk")
    (source, _) = SeqIO.read(tmp_path / "out.gbk", "genbank").features
    required = {"organism": ["Bacillus subtilis"], "mol_type": ["genomic DNA"]}
    assert (source.type, source.qualifiers) == ("source", required | {"ID": ["c1"]})

import gzip
import io

import pytest
from Bio import SeqIO
from Bio.Seq import reverse_complement
from hypothesis import given
from hypothesis import strategies as st

from made_genomes import encoded, genbank, gff, junk, protein, read, translations
from signpair.errors import InputError
from signpair.inputs.genomes import limits
from signpair.inputs.genomes.queries import count_queries, stream_queries
from signpair.inputs.genomes.read import read_genome
from signpair.inputs.log import InputLog

A, B = protein(1), protein(2)
DNA = encoded(A) + junk(0, 27) + reverse_complement(encoded(B))  # A is 1..123, and B 151..273.
GENBANK = genbank(
    'source 1..273|organism="Bacillus subtilis"|db_xref="taxon:1423"',
    f'CDS 1..123|locus_tag="T_1"|product="old name"|translation="{A}"',
    'CDS complement(151..273)|locus_tag="T_2"',
    dna=DNA,
)
ROWS = ("CDS 1 123 + 0 ID=T_1;product=old name", "CDS 151 273 - 0 ID=T_2")


def as_embl(text):
    return SeqIO.read(io.StringIO(text), "genbank").format("embl")


FORMS = {
    "GenBank": (GENBANK, None),
    "EMBL": (
        as_embl(
            GENBANK.replace(
                "c1          273 bp    DNA     linear ", f"{'c1':25}273 bp    DNA     linear   "
            )
        ),
        None,
    ),
    "GFF3": (gff(*ROWS, dna=DNA), None),
    "contigs and GFF3": (f">c1 first\n{DNA.lower()}\n", gff(*ROWS)),
    "proteins and GFF3": (f">T_2\n{B}*\n>T_1\n{A}\n", gff(*ROWS)),
    "proteins": (f">T_1 old name [Bacillus subtilis]\n{A}\n>T_2\n{B}\n", None),
    "coding sequences": (f">T_1 old name\n{encoded(A)}\n>T_2\n{encoded(B)}\n", None),
}


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("is_messy", [False, True])
def test_every_format_gives_the_same_proteins(tmp_path, form, is_messy):
    paths = [tmp_path / "genome", tmp_path / "genes" if FORMS[form][1] else None]
    for path, text in zip(paths, FORMS[form], strict=True):
        if path:
            messy = gzip.compress(f"\n{text}\n\n".replace("\n", " \r\n").encode("utf-8-sig"))
            path.write_bytes(messy if is_messy else text.encode())
    genome = read_genome(paths[0], InputLog(), gff=paths[1])
    assert list(translations(genome).items()) == [("T_1", A), ("T_2", B)]
    assert [p.given_product for p in genome.proteins] == ["old name", ""]
    assert genome.has_dna == ("proteins" not in form and "coding" not in form)
    assert genome.has_coordinates == (form not in ("proteins", "coding sequences"))


def test_the_organism_comes_from_the_file(tmp_path):
    genome = read(tmp_path, GENBANK)
    assert (genome.taxon, genome.organism) == (1423, "Bacillus subtilis")
    assert genome.lineage == ["Bacteria", "Bacillota", "Bacillus"]
    assert read(tmp_path, gff("region 1 273 + . Dbxref=taxon:9", *ROWS, dna=DNA)).taxon == 9
    assert read(tmp_path, f">P1 Enolase OS=Zea mays OX=4577\n{A}\n").taxon == 4577
    prokka = read(tmp_path, GENBANK.replace("Bacillus subtilis", "Genus species"))
    assert prokka.organism == ""


def test_a_name_that_runs_into_the_length_is_read(tmp_path):
    text = GENBANK.replace("c1          273", "NODE_1_length_273_cov_12.345678273")
    text = text.replace("VERSION     c1.1", "VERSION")
    genome = read(tmp_path, text)
    assert translations(genome) == {"T_1": A, "T_2": B}
    assert genome.contigs[0].id == "NODE_1_length_273_cov_12.345678"


@given(
    cuts=st.sets(st.integers(5, 118), max_size=4),
    strand=st.sampled_from("+-"),
    phase=st.integers(0, 2),
    data=st.data(),
)
def test_spliced_genes_give_the_protein_that_was_encoded(
    tmp_path_factory, cuts, strand, phase, data
):
    coding = "GG"[:phase] + encoded(A)
    dna, exons = junk(1, 9), []
    for start, end in zip([0, *sorted(cuts)], [*sorted(cuts), len(coding)], strict=True):
        exons.append((len(dna) + 1, len(dna) + end - start, (phase - start) % 3))
        dna += coding[start:end] + junk(end, 20)
    if strand == "-":
        dna = reverse_complement(dna)
        exons = [(len(dna) + 1 - end, len(dna) + 1 - start, p) for start, end, p in exons]
    rows = [f"CDS {start} {end} {strand} {p} ID=c{start};Parent=t" for start, end, p in exons]
    rows += [f"mRNA 1 {len(dna)} {strand} . ID=t;Parent=g", f"gene 1 {len(dna)} {strand} . ID=g"]
    genome = read(
        tmp_path_factory.mktemp("spliced"), gff(*data.draw(st.permutations(rows)), dna=dna)
    )
    [found] = genome.proteins
    assert (found.record.id, found.locus, found.translation) == ("t", "g", A)
    assert found.record.is_partial == (phase > 0)


def test_isoforms_share_a_locus_and_may_share_a_line(tmp_path):
    rows = (
        "gene 1 123 + . ID=gene:g;locus_tag=TAG",
        "mRNA 1 123 + . ID=transcript:long;Parent=gene:g;product=kinase",
        "mRNA 1 123 + . ID=transcript:short;Parent=gene:g",
        "CDS 1 30 + 0 Parent=transcript:long,transcript:short",
        "CDS 31 123 + 0 Parent=transcript:long",
        "CDS 61 123 + 0 Parent=transcript:short",
    )
    genome = read(tmp_path, gff(*rows, dna=DNA))
    assert translations(genome) == {"long": A, "short": A[:10] + A[20:]}
    assert [(p.locus, p.given_product) for p in genome.proteins] == [("TAG", "kinase"), ("TAG", "")]


def test_two_gene_finders_that_use_one_id_give_two_genes(tmp_path):
    first = gff("mRNA 1 123 + . ID=g1.t1", "CDS 1 123 + 0 Parent=g1.t1")
    second = gff("mRNA 151 273 - . ID=g1.t1", "CDS 151 273 - 0 Parent=g1.t1", dna=DNA)
    log = InputLog()
    genome = read(tmp_path, first + second.replace("tool", "other"), log=log)
    assert translations(genome) == {"g1.t1": A, "g1.t1_2": B}
    assert "ids of several features" in log.concerns()[0]


def test_a_gene_may_cross_the_origin(tmp_path):
    dna = DNA[50:] + DNA[:50]
    rows = ("region 1 273 + . Is_circular=true", "CDS 224 346 + 0 ID=a")
    assert translations(read(tmp_path, gff(*rows, dna=dna))) == {"a": A}
    text = genbank('CDS join(224..273,1..73)|locus_tag="a"', dna=dna, topology="circular")
    assert translations(read(tmp_path, text)) == {"a": A}


def test_starts_and_stops_follow_the_genetic_code(tmp_path):
    dna = "GTGAAATGACCCTAA"

    def only(attributes, **options):
        [found] = read(
            tmp_path, gff(f"CDS 1 15 + 0 ID=a;{attributes}", dna=dna), **options
        ).proteins
        return found.translation, found.record.inner_stops

    assert only("") == ("MK*P", 1)
    assert only("transl_table=4", genetic_code=1) == only("", genetic_code=4) == ("MKWP", 0)
    assert only("transl_table=4;start_range=.,1") == ("VKWP", 0)
    assert only("transl_except=(pos:7..9%2Caa:Sec)") == ("MKUP", 0)
    assert only("product=selenoprotein W") == ("MK*P", 0)


def test_code_4_is_noticed_in_genes_that_name_no_code(tmp_path):
    residues = [protein(seed, 39) + "W" for seed in range(6)]
    dna = "".join(encoded(text[:20] + "W" + text[21:], 4) for text in residues)
    rows = [f"CDS {123 * n + 1} {123 * n + 123} + 0 ID=g{n}" for n in range(6)]
    genome = read(tmp_path, gff(*rows, dna=dna))
    assert not any(p.record.inner_stops for p in genome.proteins)
    assert "Code 4" in genome.notes[0]
    with pytest.raises(InputError, match="6 of its 6 genes have stop codons inside"):
        read(tmp_path, gff(*rows, dna=dna), genetic_code=11)


def test_pseudogenes_and_fragments_are_marked(tmp_path):
    text = genbank(
        'gene 1..123|locus_tag="a"|pseudo',
        'CDS 1..123|locus_tag="a"',
        'CDS complement(<151..273)|locus_tag="b"',
        dna=DNA,
    )
    rows = ("pseudogene 1 123 + . ID=g", "CDS 1 123 + 0 Parent=g", "CDS 151 273 - 0 partial=10")
    for genome in read(tmp_path, text), read(tmp_path, gff(*rows, dna=DNA)):
        marks = [(p.record.is_pseudo, p.record.is_partial) for p in genome.proteins]
        assert marks == [(True, False), (False, True)]


def test_ids_are_unique_whatever_the_file_has(tmp_path):
    text = genbank(
        'CDS 1..123|locus_tag="same"|protein_id="P1"',
        'CDS 1..123|locus_tag="same"',
        'CDS 1..123|locus_tag="same"',
        "CDS 1..123",
        dna=DNA,
    )
    assert list(translations(read(tmp_path, text))) == ["P1", "same", "same_2", "c1.1_4"]
    assert translations(read(tmp_path, f">a\n{A}\n>a\n{B}\n")) == {"a": A, "a_2": B}


def test_one_protein_may_serve_several_genes(tmp_path):
    rows = [f"CDS {n}01 {n}99 + 0 ID=cds-WP_1.1;locus_tag=T_{n};protein_id=WP_1.1" for n in (1, 2)]
    text = gff(
        "gene 101 199 + . ID=x",
        "gene 201 299 + . ID=y",
        f"{rows[0]};Parent=x",
        f"{rows[1]};Parent=y",
    )
    genome = read(tmp_path, f">WP_1.1\n{A}\n>extra\n{B}\n", text)
    assert translations(genome) == {"T_1": A, "T_2": A, "extra": B}


@pytest.mark.parametrize(
    ("headers", "loci"),
    [
        (["g1.t1", "g1.t2", "g2.t1"], ["g1", "g1", "g2"]),
        (["Z_01-RA", "Z_01-RB", "maker-c1-0.1-mRNA-1"], ["Z_01", "Z_01", "maker-c1-0.1"]),
        (["AT1G01010.1", "Os01g0100.1", "Os01g0100.2"], ["AT1G01010", "Os01g0100", "Os01g0100"]),
        (["fig|83333.1.peg.1", "fig|83333.1.peg.2"], ["fig|83333.1.peg.1", "fig|83333.1.peg.2"]),
        (["WP_000001.1", "contig_1_2 # 2 # 98 # 1 # ID=1_2"], ["WP_000001.1", "contig_1_2"]),
        (["P1 pep gene:G1", "P2 [locus_tag=b1]", "DN1_g1_i2.p1"], ["G1", "b1", "DN1_g1"]),
    ],
)
def test_headers_show_the_genes_of_proteins(tmp_path, headers, loci):
    genome = read(tmp_path, "".join(f">{header}\n{A}\n" for header in headers))
    assert [p.locus for p in genome.proteins] == loci


SIMILAR = "Similar to ENO1: Enolase 1 (Zea mays OX=4577)"


@pytest.mark.parametrize(
    ("products", "ending", "organism"),
    [
        (["Superoxide dismutase [Mn]", "NADH oxidase [ubiquinone]", "Cas9", "enolase"], "", ""),
        (["Superoxide dismutase [Mn]"], "", ""),
        (["dismutase [Mn]", "gp23"], " [[Clostridium] scindens]", "[Clostridium] scindens"),
        (["enolase"], " [uncultured Bacteroides sp.]", "uncultured Bacteroides sp."),
        (["enolase"], " [Escherichia coli O157:H7]", "Escherichia coli O157:H7"),
    ],
)
def test_a_products_brackets_are_told_from_an_organisms(tmp_path, products, ending, organism):
    entries = (f">p{n} {product}{ending}\n{A}\n" for n, product in enumerate(products))
    genome = read(tmp_path, "".join(entries))
    assert [p.given_product for p in genome.proteins] == products
    assert genome.organism == organism


@pytest.mark.parametrize(
    ("header", "product"),
    [
        ("m-RA protein AED:0.10 eAED:0.10 QI:0|0|0|1", ""),
        (f'm-RA protein Name:"{SIMILAR}" AED:0.10', SIMILAR),
        ("FUN_000001-T1 FUN_000001", ""),
        ("g1.t1 g1", ""),
        ("ENSP1.2 pep gene:ENSG1 description:enolase 1 [Source:HGNC Symbol;Acc:3350]", "enolase 1"),
        ("AT2G36530.1 | Symbols: LOS2, ENO2 | Enolase | chr2:1-9 REVERSE LENGTH=444", "Enolase"),
    ],
)
def test_other_fields_are_neither_product_nor_organism(tmp_path, header, product):
    genome = read(tmp_path, f">{header}\n{A}\n")
    assert (genome.proteins[0].given_product, genome.taxon, genome.organism) == (product, 0, "")


def test_baktas_organism_and_ensembls_description_are_read(tmp_path):
    gene = "gene 1 123 + . ID=gene:G;description=enolase"
    text = gff(gene, "CDS 1 123 + 0 Parent=gene:G", dna=DNA)
    text = text.replace("=enolase", "=enolase 1 [Source:SGD%3BAcc:S1]")
    genome = read(tmp_path, f"# organism Bacillus subtilis 168\n{text}")
    assert genome.organism == "Bacillus subtilis 168"
    assert genome.proteins[0].given_product == "enolase 1"


@pytest.mark.parametrize(("is_eukaryote", "start"), [(None, "M"), (True, "V")])
def test_a_coding_sequence_may_start_at_gtg(tmp_path, is_eukaryote, start):
    genome = read(tmp_path, f">a\nGTG{encoded(A)[3:]}\n", is_eukaryote=is_eukaryote)
    assert translations(genome) == {"a": start + A[1:]}


@pytest.mark.parametrize(
    ("text", "genes", "message"),
    [
        ("", None, "is empty"),
        ("@read\nACGT\n+\nIIII\n", None, "FASTQ"),
        (GENBANK[:-40], None, "is cut off"),
        (GENBANK.replace("273 bp", "273 aa"), None, "GenPept"),
        (GENBANK.replace('/locus_tag="T_2"', "/transl_table=99"), None, "transl_table=99"),
        (GENBANK, gff(*ROWS), "--gff goes with a FASTA file"),
        (gff(*ROWS), None, "GFF3 without a sequence"),
        (gff("gene 1 9 + . ID=g", dna=DNA), None, "has no CDS"),
        (gff("CDS 9 1 + 0 ID=a", dna=DNA), None, "line 2: 9 to 1 is not a range"),
        (gff("CDS 1 9 . 0 ID=a", dna=DNA), None, "line 2: '.' is not the strand"),
        (gff("CDS 1 999 + 0 ID=a", dna=DNA), None, "line 2: the CDS ends at 999"),
        (gff(*ROWS, dna=f"{DNA}!"), None, "line 6: in c1, '!' is not a nucleotide"),
        (f">c1\n{DNA}\n>c1\n{DNA}\n", None, "line 3: the contig c1 is also on line 1"),
        (f">c1\n{DNA}\n", gff('CDS 1 9 + 0 gene_id "g";'), "is GTF"),
        (f">c2\n{DNA}\n", gff(*ROWS), "c1 is not among the sequences"),
        (f">other\n{A}\n", gff(*ROWS), "names none of the proteins"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_bad_genome_gets_a_message(tmp_path, text, genes, message):
    with pytest.raises(InputError, match=message):
        read(tmp_path, text, genes)


@pytest.mark.parametrize(
    ("limit", "text", "message"),
    [
        ("MAX_FILE_BYTES", GENBANK, "the limit for a genome's file"),
        ("MAX_PROTEINS", GENBANK, "the limit for one genome"),
        ("MAX_PROTEINS", FORMS["proteins"][0], "the limit for one genome"),
        ("MAX_BASES_TO_CALL", f">c1\n{DNA}\n", "the limit for finding genes"),
    ],
    ids=lambda value: value[:12],
)
def test_a_genome_past_a_limit_is_refused(tmp_path, monkeypatch, limit, text, message):
    monkeypatch.setattr(limits, limit, 1)
    with pytest.raises(InputError, match=message):
        read(tmp_path, text)


def test_the_limit_counts_unpacked_bytes(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "MAX_FILE_BYTES", 10_000)
    (tmp_path / "small.gz").write_bytes(gzip.compress(b">c1\n" + b"ACGT\n" * 10_000))
    with pytest.raises(InputError, match="the limit for a genome's file"):
        read_genome(tmp_path / "small.gz", InputLog())


@pytest.mark.parametrize("form", ["GenBank", "EMBL", "proteins"])
def test_queries_may_be_a_flat_file(tmp_path, form):
    (tmp_path / "queries").write_text(FORMS[form][0])
    records = stream_queries(tmp_path / "queries", InputLog())
    assert [(record.id, record.sequence) for record in records] == [("T_1", A), ("T_2", B)]
    assert count_queries(tmp_path / "queries") == (2 if form == "proteins" else None)


@pytest.mark.parametrize("text", [f">c1\n{DNA}\n", genbank(dna=DNA)], ids=["FASTA", "GenBank"])
def test_contigs_as_queries_point_to_annotate(tmp_path, text):
    (tmp_path / "queries").write_text(text)
    with pytest.raises(InputError, match="signpair annotate"):
        list(stream_queries(tmp_path / "queries", InputLog()))


@pytest.mark.parametrize(
    ("header", "sequence", "marks"),
    [
        ("enolase", "MKLVE*", (False, False, 0)),
        ("[pseudo=true]", "MK*LV*E\n*", (True, False, 2)),
        ("[partial=5']", "MKLVE", (False, True, 0)),
        ("# 1 # 99 # 1 # ID=1_1;partial=10;", "MKLVE", (False, True, 0)),
        ("# 1 # 99 # 1 # ID=1_1;partial=00;", "MKLVE", (False, False, 0)),
        ("Enolase (Fragment) OS=Zea mays", "MKLVE", (False, True, 0)),
        ("[transl_except=(pos:7..9,aa:Sec)]", "MK*LVE", (False, False, 0)),
    ],
)
def test_fasta_queries_are_marked(tmp_path, header, sequence, marks):
    (tmp_path / "queries").write_text(f">a {header}\n{sequence}\n")
    [record] = stream_queries(tmp_path / "queries", InputLog())
    assert (record.is_pseudo, record.is_partial, record.inner_stops) == marks

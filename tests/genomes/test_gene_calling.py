import pytest

from made_genomes import chromosome, encoded, genbank, junk, protein, read, translations
from signpair.errors import InputError
from signpair.inputs.genomes import gene_calling

PROTEINS = [protein(seed, 300) for seed in range(120)]
SPARSE = f">c1\n{chromosome(PROTEINS[:20], gap=2000)}\n"


def share_found(genome, proteins):
    """A gene counts if its end is right, since a start is often in doubt."""
    ends = {residues[-50:] for residues in translations(genome).values()}
    return sum(residues[-50:] in ends for residues in proteins) / len(proteins)


@pytest.mark.parametrize(("count", "mode"), [(10, "metagenomic mode"), (120, "trained")])
def test_genes_are_found_in_bare_contigs(tmp_path, count, mode):
    genome = read(tmp_path, f">c1\n{chromosome(PROTEINS[:count])}\n>empty\n>gap\nNNNN\n")
    assert share_found(genome, PROTEINS[:count]) >= 0.9
    assert genome.proteins[0].record.id == "c1_1"
    assert mode in genome.notes[0]
    assert "RNA genes are not called" in genome.notes[0]


@pytest.mark.parametrize(("count", "given_code"), [(120, None), (120, 4), (10, 4)])
def test_code_4_is_used_when_given_and_noticed_when_not(tmp_path, count, given_code):
    genome = read(tmp_path, f">c1\n{chromosome(PROTEINS[:count], 4)}\n", genetic_code=given_code)
    assert share_found(genome, PROTEINS[:count]) >= 0.9
    assert "genetic code 4." in genome.notes[0]


def test_genes_are_found_in_genbank_without_any(tmp_path):
    text = genbank("tRNA 1..10", dna=chromosome(PROTEINS[:10]))
    genome = read(tmp_path, text)
    assert share_found(genome, PROTEINS[:10]) >= 0.9
    assert (genome.organism, genome.contigs[0].features[0].type) == ("Bacillus subtilis", "tRNA")
    with pytest.raises(InputError, match="BRAKER"):
        read(tmp_path, text.replace("Bacteria;", "Eukaryota;"))


def test_a_given_taxon_overrules_the_dna(tmp_path):
    with pytest.raises(InputError, match=r"looks like a eukaryote's DNA.*BRAKER.*--taxon"):
        read(tmp_path, SPARSE)
    assert share_found(read(tmp_path, SPARSE, is_eukaryote=False), PROTEINS[:20]) >= 0.9
    with pytest.raises(InputError, match="BRAKER"):
        read(tmp_path, f">c1\n{chromosome(PROTEINS[:10])}\n", is_eukaryote=True)


def test_much_dna_is_refused_on_a_sample(tmp_path, monkeypatch):
    monkeypatch.setattr(gene_calling, "MAX_BASES_WITHOUT_TRIAL", 30_000)
    monkeypatch.setattr(gene_calling, "BASES_IN_TRIAL", 25_000)
    monkeypatch.delattr(gene_calling, "check_genes")
    with pytest.raises(InputError, match="looks like a eukaryote's DNA"):
        read(tmp_path, SPARSE)


@pytest.mark.parametrize("name", ["TRINITY_DN", "sequence"])
def test_transcripts_are_refused(tmp_path, name):
    text = "".join(
        f">{name}{n}\n{junk(n, 80)}TAA{encoded(PROTEINS[n])}{junk(-n, 150)}\n" for n in range(8)
    )
    with pytest.raises(InputError, match=r"transcripts.*TransDecoder"):
        read(tmp_path, text)


def test_short_contigs_are_not_taken_for_transcripts(tmp_path):
    dna = chromosome(PROTEINS[:30])
    text = "".join(
        f">c{start}\n{dna[start : start + 1400]}\n" for start in range(0, len(dna), 1400)
    )
    assert any(p.record.is_partial for p in read(tmp_path, text).proteins)

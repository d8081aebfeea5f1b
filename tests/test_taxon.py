"""A taxon may be typed in many ways, or come from a genome file."""

import numpy as np
import pytest

from signpair import archive
from signpair.data.main_clades import PROKARYOTES, ncbi_id
from signpair.data.taxon_names import NameKind, TaxonName, TaxonNames
from signpair.errors import InputError
from signpair.inputs.log import InputLog
from signpair.model.taxon import describe_taxon, is_eukaryote, resolve_taxon, taxon_name
from taxa import OLD_COLI, model_of, taxonomy_in

BACTERIUM, STICK_INSECT = 1386, 55087  # Both are called Bacillus.


@pytest.fixture(scope="module")
def taxonomy(tmp_path_factory):
    return taxonomy_in(tmp_path_factory.mktemp("taxonomy"))


def resolved(model, given, *fallbacks):
    taxon = resolve_taxon(model, given, log := InputLog(), fallbacks)
    return taxon, " ".join(f"{entry.action}: {entry.reason}" for entry in log.entries)


@pytest.mark.parametrize(
    ("given", "taxon"),
    [
        *((text, 562) for text in (562, " 562 ", "NCBITaxon:562", "taxid:562", "Bacillus coli")),
        *((text, 1423) for text in ("bacillus  SUBTILIS", "Bacillus_subtilis")),
        *((text, 380738) for text in ("Kuenenia", "Ca. Kuenenia", "'Candidatus Kuenenia'")),
        *((text, PROKARYOTES) for text in ("prokaryotes", "Bacteria or Archaea")),
        ("human", 9606),
        ("d__Bacteria;p__Bacillota_A;c__;o__;g__Bacillus_A;s__Bacillus_A cereus_AB", 1396),
        ("d__Bacteria; p__Firmicutes_B; c__; o__; f__; g__; s__", 1239),
        ("k__Bacteria|g__Escherichia|s__Escherichia_coli", 562),
        (None, None),
    ],
)
def test_a_known_taxon_is_taken_without_a_word(taxonomy, given, taxon):
    assert resolved(model_of(taxonomy), given) == (taxon, "")


@pytest.mark.parametrize(
    ("given", "fallbacks", "taxon"),
    [
        ("Escherichia coli O157:H7 str. Sakai", [], 562),
        ("uncultured Podospora sp.", [], 5144),
        ("Gemmatales bacterium AB1", [], 2),
        ("Escherichia phage Novel", [], 10239),
        ("Escherichia endosymbiont of Homo sapiens", [], 561),
        ("d__Bacteria;p__Novelota;g__UBA1;s__UBA1 sp002", [], 2),
        ("d__Bacteria;g__Podospora", [], 2),  # a new genus that has the name of a fungus
        (None, [99999999, "Escherichia nova", "Bacteria"], 561),
        (None, ["Novelia nova", "Novelia", "Ascomycota", "Eukaryota"], 4890),
        (99999999, [562], 562),
    ],
)
def test_an_unknown_taxon_falls_back_and_says_so(taxonomy, given, fallbacks, taxon):
    found, said = resolved(model_of(taxonomy), given, *fallbacks)
    assert found == taxon
    assert said.startswith("warning")
    assert f"(taxon {taxon}) stands for it" in said


@pytest.mark.parametrize(
    "given",
    [7, 0, "", "Novelia", "ATCC 11775", "Onion yellows agent", "Homo sapiens gut metagenome"],
)
def test_nothing_known_is_an_error_only_if_it_was_typed(taxonomy, given):
    with pytest.raises(InputError, match=r"is not in the model's taxonomy\. Give"):
        resolved(model_of(taxonomy), given)
    taxon, said = resolved(model_of(taxonomy), None, given)
    assert taxon is None
    assert ("no term is dropped" in said) == bool(given)


def test_what_is_typed_overrides_the_file(taxonomy):
    assert resolved(model_of(taxonomy), "Podospora", 562, "Bacteria") == (5144, "")


@pytest.mark.parametrize(
    ("given", "reference", "taxon", "why"),
    [
        ("Bacillus", [1423, 1396, STICK_INSECT], BACTERIUM, "reference"),
        ("Bacillus", [STICK_INSECT], STICK_INSECT, "reference"),
        ("Bacillus", [9606], BACTERIUM, "more taxa"),
        ("Insecta; Bacillus", [1423], STICK_INSECT, "lineage"),
    ],
)
def test_a_homonym_is_settled_and_said(taxonomy, given, reference, taxon, why):
    found, said = resolved(model_of(taxonomy, reference), given)
    assert found == taxon
    assert all(part in said for part in (why, "1386 (Bacteria)", "55087 (Metazoa)"))


@pytest.mark.parametrize("has_nodes", [True, False])
def test_a_model_without_names_knows_the_main_clades(tmp_path, has_nodes):
    model = model_of(taxonomy_in(tmp_path, has_names=False) if has_nodes else None)
    names = ["bacteria", "Archaea", "plants", "FUNGI", "viruses", "d__Bacteria;g__Bacillus"]
    assert [resolved(model, name)[0] for name in names] == [2, 2157, 33090, 4751, 10239, 2]
    assert resolved(model, "562")[0] == 562
    assert (taxon_name(model, 562), taxon_name(model, 2)) == ("taxon 562", "Bacteria")
    with pytest.raises(InputError, match=r"taxdump\.tar\.gz"):
        resolved(model, "Podospora")


def test_a_taxon_is_described(taxonomy):
    model = model_of(taxonomy)
    assert taxon_name(model, OLD_COLI) == "Escherichia coli"
    assert describe_taxon(model, 5144) == "Podospora (taxon 5144)"
    assert describe_taxon(model, PROKARYOTES) == "Bacteria or Archaea"
    assert (ncbi_id(PROKARYOTES), ncbi_id(562)) == (131567, 562)
    taxa = [5144, 2759, 562, 131567, PROKARYOTES, 7, None]
    assert [taxon for taxon in taxa if is_eukaryote(model, taxon)] == [5144, 2759]


def test_saved_names_in_any_order_agree_with_a_plain_list(tmp_path):
    random = np.random.default_rng(0)
    texts = ["".join(random.choice([*"abé"], 5)) for _ in range(300)]
    taxa = (random.choice(5000, 300, replace=False) + 1).tolist()
    listed = [TaxonName(t, NameKind.SCIENTIFIC, text) for t, text in zip(taxa, texts, strict=True)]
    archive.save(TaxonNames.of(listed), tmp_path / "names")
    names = archive.load(TaxonNames, tmp_path / "names")
    names.check()
    assert [names.scientific(taxon) for taxon in taxa] == texts
    for text in texts:
        assert names.find(text.upper()) == sorted(name for name in listed if name.text == text)


def test_names_with_one_checksum_are_told_apart():
    names = TaxonNames.of([TaxonName(5, NameKind.SCIENTIFIC, "plumless")])
    assert names.find("buckeroo") == []  # Its CRC-32 is the same.

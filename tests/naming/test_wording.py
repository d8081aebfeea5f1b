"""Names from UniProt become names that another organism's genome can bear."""

import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from signpair.naming.families import families_of, family_name
from signpair.naming.joining import join_names
from signpair.naming.kingdoms import Kingdom
from signpair.naming.namer import Naming
from signpair.naming.names import parse_name
from signpair.naming.symbols import symbol_for
from signpair.naming.wording import tidy

METHYLTRANSFERASE = "23S rRNA (uracil(1939)-C(5))-methyltransferase RlmD"


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("Enolase (Fragment)", "enolase"),
        ("DNA ligase", "DNA ligase"),
        ("Holliday junction resolvase", "Holliday junction resolvase"),
        ("RecBCD enzyme subunit RecB", "RecBCD enzyme subunit RecB"),
        ("Probable sugar kinase MJ0406", "putative sugar kinase"),
        ("Uncharacterized sugar kinase YeiI", "putative sugar kinase YeiI"),
        ("Sesquiterpene synthase MBR_10393", "sesquiterpene synthase"),
        ("F-box protein At3g17560, chloroplastic", "F-box protein, chloroplastic"),
        ("Ankyrin repeat-containing protein YCR051W", "ankyrin repeat-containing protein"),
        ("UPF0711 protein C18orf21", "UPF0711 family protein"),
        ("Niemann-Pick C1 protein", "Niemann-Pick C1 protein"),
        ("Trans-Golgi network protein", "trans-Golgi network protein"),
        ("Fermitin family homolog 2", "fermitin family protein"),
        ("Protein kinase-like protein SCY1", "protein kinase-like protein SCY1"),
        ("Protein mab-21-like 1", "mab-21-like protein"),
        (
            "UDP-N-acetylglucosamine--N-acetylmuramyl-(pentapeptide) pyrophosphoryl-undecaprenol "
            "N-acetylglucosamine transferase",
            "pyrophosphoryl-undecaprenol N-acetylglucosamine transferase",
        ),
        ("Lon protease homolog 2, peroxisomal", "Lon protease, peroxisomal"),
        ("Urease accessory protein UreF 2", "urease accessory protein UreF"),
        ("Bifunctional protein GlmU [Includes: A; B]", "bifunctional protein GlmU"),
        ("Haem sulphate exporter", "heme sulfate exporter"),
        ("Cytochrome c-552", "cytochrome c-552"),
        (METHYLTRANSFERASE, METHYLTRANSFERASE),
        ("Uncharacterized protein YjbB", ""),
        ("Putative uncharacterized protein YMR321C", ""),
        ("Uncharacterized membrane protein C16C4.02c", ""),
        ("Protein YhcC", ""),
        ("Protein ORF58", ""),
        ("Unknown protein from spot 110 of 2D-PAGE", ""),
        ("Bacillus spore coat protein", ""),
    ],
)
def test_a_name_is_tidied(name, expected):
    assert tidy(name) == expected


PARTS = [
    *("Probable", "Putative", "Uncharacterized", "protein", "family", "kinase", "sugar", "subunit"),
    *("homolog", "2", "alpha", "YjbB", "MJ0406", "HI_1073", "At1g20230", "(Fragment)", "gene"),
    *("(NAD(+))", "-like", ",", ";", "isoform B", "170 kDa", "mitochondrial", "E. coli", "="),
]
FAULT = re.compile(
    r"_|\d{3}|[=;]|homolog|Fragment|\bgene\b|coli|^(?:probable|uncharacterized)|^[ ,-]|[ ,-]$"
    r"|protein protein|family family|  ",
    re.IGNORECASE,
)


@given(st.lists(st.sampled_from(PARTS), min_size=1, max_size=7).map(" ".join))
def test_no_name_or_family_breaks_a_rule(text):
    if not (name := parse_name(text)):
        return
    families = map(family_name, families_of(name.stem).values())
    for product in [name.stem, name.stem + name.number + name.location, *families]:
        assert not FAULT.search(product)
        assert product.count("(") == product.count(")")


@pytest.mark.parametrize(
    ("stem", "family"),
    [
        ("chemotaxis protein CheY", "chemotaxis CheY family protein"),
        ("ribosomal RNA small subunit methyltransferase H", "methyltransferase family protein"),
        ("kinesin light chain", "kinesin family protein"),
        ("glutaminase kidney isoform", "glutaminase family protein"),
        ("casein kinase I isoform alpha", "casein kinase family protein"),
        ("zinc import ATP-binding protein ZnuC", "ABC transporter ATP-binding family protein"),
        ("protein-L-isoaspartate O-methyltransferase", "methyltransferase family protein"),
    ],
)
def test_a_name_belongs_to_a_family(stem, family):
    assert family in map(family_name, families_of(stem).values())


@pytest.mark.parametrize(
    "gene", ["MJ0406", "b2699", "sll0123", "Cthe_3080", "YCR051W", "SPAC8E11.10", "CG6051", "orf1"]
)
@pytest.mark.parametrize("kingdom", list(Kingdom))
def test_a_locus_tag_is_never_a_symbol(gene, kingdom):
    assert symbol_for(gene, kingdom, kingdom) == ""


def test_two_regions_are_named_in_their_order():
    first = Naming("putative enolase", 0.9, "eno", 0.9, ["4.2.1.11"])
    second = Naming("sugar kinase family protein", 0.8, ec=["2.7.1.-"], is_family=True)
    joined = join_names([first, Naming(), second])
    assert joined.product == "bifunctional enolase/sugar kinase family protein"
    assert joined.product_probability == pytest.approx(0.8)
    assert (joined.gene, joined.ec) == ("", ["2.7.1.-", "4.2.1.11"])


def test_a_repeated_region_is_named_once():
    regions = [Naming("kinase family protein", 0.9), Naming("sugar kinase", 0.8)]
    assert join_names(regions).product == "sugar kinase"


def test_a_joined_name_is_not_too_long():
    regions = [Naming(f"{'long ' * 12}{enzyme}", 0.9) for enzyme in ("kinase", "lyase")]
    assert join_names(regions).product == "bifunctional kinase/lyase"


@pytest.mark.parametrize("name", ["large subunit GTPase", "replication protein A", "small chain"])
def test_what_is_left_of_a_name_is_no_family_if_it_says_nothing(name):
    assert {"large", "small", "replication protein"}.isdisjoint(families_of(name).values())


@pytest.mark.parametrize(
    ("stem", "family"),
    [
        ("50S ribosomal protein L7/L12", "50S ribosomal L7/L12 family protein"),
        ("large ribosomal subunit protein uL16", "large ribosomal subunit uL16 family protein"),
        ("solute carrier family 22", "solute carrier family 22 protein"),
    ],
)
def test_a_ribosomal_protein_or_a_carrier_keeps_its_number_in_its_family(stem, family):
    assert list(map(family_name, families_of(stem).values())) == [family]

"""The namer's choices, on made-up hits and with the weights of a reference too small to fit."""

import numpy as np
import pytest
from scipy.special import expit
from sklearn.linear_model import LogisticRegression

from families import RESIDUES, random_protein
from signpair.align.scoring import Scoring
from signpair.align.significance import Corrected
from signpair.align.traceback import pair_score
from signpair.data.proteins import Proteins
from signpair.naming.calibration import N_SIGNED, Calibration
from signpair.naming.fit import DEFAULTS
from signpair.naming.kingdoms import Kingdom
from signpair.naming.namer import Namer, Naming
from signpair.naming.voters import Query, VoteRule

PROTEIN = random_protein(np.random.default_rng(0), 400)
BACTERIA, FUNGI, PLANTS = Kingdom.BACTERIA, Kingdom.FUNGI, Kingdom.PLANTS
HEXOKINASE = ["2.-.-.-", "2.7.-.-", "2.7.1.-", "2.7.1.1"]
RIBOKINASE = [*HEXOKINASE[:3], "2.7.1.15"]


def hit(name, gene="", identity=0.7, kingdom=BACTERIA, ec=()):
    return f"{name} OS=Some species OX=1" + f" GN={gene}" * bool(gene), identity, kingdom, ec


def named(hits, kingdom=BACTERIA, sequence=PROTEIN, ec_calls=None, is_partial=False):
    random = np.random.default_rng(1)
    descriptions, identities, kingdoms, numbers = zip(*hits, strict=True)
    relatives = [
        "".join(np.where(random.random(400) < same, list(PROTEIN), random.choice(RESIDUES, 400)))
        for same in identities
    ]
    reference = Proteins.of(relatives, descriptions=descriptions)
    statistics = Corrected(0.267, 0.041, Scoring())
    namer = Namer(statistics, np.array(kingdoms, np.uint8), VoteRule(), **DEFAULTS)
    scores = np.array([pair_score(sequence, other, Scoring()) for other in relatives], float)
    query = Query(sequence, np.arange(len(hits)), scores, kingdom, is_partial)
    return namer.name(query, reference, 0.7, ec_calls or {}, numbers.__getitem__)


def test_hits_that_agree_give_their_name_and_symbol():
    naming = named([hit("Enolase", "eno"), hit("Enolase 2", "eno2"), hit("Enolase", "eno")] * 2)
    assert (naming.product, naming.gene, naming.is_family) == ("enolase", "eno", False)
    assert naming.product_probability > naming.gene_probability >= 0.7


def test_a_name_that_loses_its_number_does_not_end_in_type():
    hits = [hit(f"Proteasome subunit beta type-{number}") for number in (1, 6, 1, 6)]
    assert named(hits).product == "proteasome subunit beta"


def test_a_name_that_only_another_kingdom_bears_is_less_probable():
    def probability(kingdom):
        return named([hit("Enolase", kingdom=kingdom)] * 3).product_probability

    assert probability(Kingdom.PLANTS) < probability(BACTERIA) == probability(Kingdom.UNKNOWN)


def test_a_crowd_of_remote_hits_does_not_outvote_close_ones():
    hits = [hit("Hexokinase", identity=0.85)] * 2 + [hit("Ribokinase", identity=0.45)] * 30
    assert named(hits).product == "hexokinase"


def test_hits_that_share_only_a_family_give_that():
    sugars = ["Ribose", "Xylose", "Maltose", "Fucose", "Lactose"]
    naming = named(
        [hit(f"{sugar} aminotransferase", f"{sugar[:3].lower()}A", 0.35) for sugar in sugars]
    )
    assert (naming.product, naming.gene) == ("aminotransferase family protein", "")


@pytest.mark.parametrize(
    "hits",
    [
        [hit("Uncharacterized protein YjbB", "yjbB")],
        [hit("Enolase", identity=0)],
        [hit(name, identity=0.35) for name in ("Enolase", "Actin", "Flagellin", "Porin")],
    ],
)
def test_a_protein_may_be_hypothetical(hits):
    assert named(hits, ec_calls={"2.-.-.-": 0.8}) == Naming()


def test_a_piece_is_named_only_if_it_is_known_to_be_partial():
    hits = [hit("Tyrosine-protein kinase Src", identity=0.95)] * 30
    assert named(hits, sequence=PROTEIN[50:170]) == Naming()
    partial = named(hits, sequence=PROTEIN[50:170], is_partial=True)
    assert partial.product == "tyrosine-protein kinase Src"


@pytest.mark.parametrize(
    ("kingdom", "expected"),
    [
        (PLANTS, "lipoyl synthase, chloroplastic"),
        (FUNGI, "lipoyl synthase"),
        (BACTERIA, "lipoyl synthase"),
        (Kingdom.UNKNOWN, "lipoyl synthase"),
    ],
)
def test_only_a_plant_has_a_chloroplast(kingdom, expected):
    hits = [hit("Lipoyl synthase, chloroplastic", "LIP1P", kingdom=PLANTS)] * 5
    naming = named(hits, kingdom)
    assert (naming.product, naming.gene) == (expected, "")


@pytest.mark.parametrize("kingdom", [Kingdom.ARCHAEA, Kingdom.UNKNOWN])
def test_a_prokaryote_is_not_named_after_an_organelle(kingdom):
    hits = [hit("Mitochondrial iron chaperone", kingdom=FUNGI)] * 5 + [hit("Frataxin")] * 2
    assert "mitochondrial" not in named(hits, kingdom).product


def test_a_paralogue_number_needs_an_orthologue():
    def product_and_gene(identity):
        naming = named([hit("Hexokinase-2", "HXK2", identity, FUNGI)] * 2, FUNGI)
        return naming.product, naming.gene

    assert product_and_gene(0.95) == ("hexokinase-2", "HXK2")
    assert product_and_gene(0.7) == ("hexokinase", "")


def test_a_subunit_keeps_its_number():
    name = "cytochrome c oxidase subunit 2"
    assert named([hit(name)] * 2).product == name


def test_a_symbol_does_not_contradict_the_name():
    hits = [hit("Chaperone DnaK", "hscA")] * 9 + [hit("Chaperone DnaK", "dnaK", 0.5)]
    naming = named(hits)
    assert (naming.product, naming.gene) == ("chaperone DnaK", "")


KINASES = [hit("Hexokinase", identity=0.8, ec=HEXOKINASE)] * 3
KINASES += [hit("Ribokinase", identity=0.5, ec=RIBOKINASE)]


def test_a_surer_name_cuts_another_enzymes_number():
    naming = named(KINASES, ec_calls=dict.fromkeys(RIBOKINASE, 0.71))
    assert (naming.product, naming.ec) == ("hexokinase", HEXOKINASE[:3])


def test_a_surer_number_overrules_the_name():
    naming = named(KINASES, ec_calls=dict.fromkeys(RIBOKINASE, 0.9999))
    assert (naming.product, naming.ec) == ("ribokinase family protein", RIBOKINASE)


def test_an_enzyme_is_never_hypothetical():
    hits = [hit("Uncharacterized protein", ec=HEXOKINASE)]
    naming = named(hits, ec_calls=dict.fromkeys(HEXOKINASE, 0.9))
    assert (naming.product, naming.ec) == ("transferase family protein", HEXOKINASE)


def test_many_examples_give_the_plain_regression_and_few_keep_the_prior():
    random = np.random.default_rng(0)
    features = random.normal(size=(5000, N_SIGNED + 2))
    is_right = random.random(5000) < expit(features.sum(axis=1) / 2 - 1)
    prior = Calibration([1.0] * (N_SIGNED + 3))
    plain = LogisticRegression(C=1e6).fit(features, is_right)
    expected = [*plain.coef_[0], *plain.intercept_]
    assert prior.refitted(features, is_right).weights == pytest.approx(expected, abs=0.02)
    assert prior.refitted(features[:0], is_right[:0]) == prior


def test_a_piece_of_an_enzyme_gets_neither_name_nor_number():
    calls = dict.fromkeys(HEXOKINASE, 0.9)
    assert named(KINASES, sequence=PROTEIN[50:170], ec_calls=calls) == Naming()


def test_two_names_of_one_gene_do_not_split_the_vote():
    old, new = "50S ribosomal protein L16", "Large ribosomal subunit protein uL16"
    naming = named([hit(old, "rplP", 0.6)] * 4 + [hit(new, "rplP", 0.55)] * 4)
    assert (naming.product, naming.gene) == (old, "rplP")


def test_without_a_taxon_no_name_has_an_organelle():
    for name in ("Lipoyl synthase, mitochondrial", "Mitochondrial iron chaperone"):
        naming = named([hit(name, identity=0.95, kingdom=FUNGI)] * 5, Kingdom.UNKNOWN)
        assert "mitochondrial" not in naming.product

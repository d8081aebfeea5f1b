"""Which terms a taxon drops, on the bundled Gene Ontology, and what the log says of it."""

import csv
from dataclasses import replace

import networkx as nx
import numpy as np
import obonet
import pytest

from benchmarks.accuracy.taxon_constraints import Checker
from signpair import archive
from signpair.bundle import GENE_ONTOLOGY, TAXON_CONSTRAINTS
from signpair.data.main_clades import NOT_EUKARYOTES, PROKARYOTES
from signpair.data.ontology import Ontology
from signpair.errors import InputError
from signpair.inputs.log import InputLog
from signpair.model.clades import CladeRule, Clades, default_clade_rule
from signpair.model.constraints import Constraint
from signpair.model.results import Hit, Result
from signpair.model.taxon_log import log_taxon
from taxa import OLD_COLI, TAXA, labels_of, model_of, taxonomy_in

COLI, PHAGE, PLASMODIUM, MOSS, ONION, FUNGUS, HUMAN = 562, 10665, 5833, 3218, 4679, 5144, 9606
NO_RULE = CladeRule(1000, 0.1, 10, 0.02, organelles=())


@pytest.fixture(scope="module")
def taxonomy(tmp_path_factory):
    return taxonomy_in(tmp_path_factory.mktemp("taxonomy"))


@pytest.fixture(scope="module")
def graph():
    return obonet.read_obo(GENE_ONTOLOGY)


@pytest.fixture(scope="module")
def model(taxonomy, graph):
    parents = {term: list(graph.successors(term)) for term in graph}
    ontology = Ontology(dict(graph.nodes(data="name")), dict.fromkeys(graph, ""), parents)
    return model_of(taxonomy, labels=labels_of(ontology, [set()]))


def dropped(model, taxon):
    return {model.labels.terms[term].name for term in np.flatnonzero(model.absent_terms(taxon))}


def flat_labels(terms, terms_by_protein):
    ontology = Ontology(*(dict.fromkeys(terms, empty) for empty in ("", "", [])))
    return labels_of(replace(ontology, names={term: term for term in terms}), terms_by_protein)


@pytest.mark.parametrize(
    ("name", "lack_it", "may_have_it"),
    [
        ("nucleolus", [COLI, 2157, PROKARYOTES, PHAGE], [PLASMODIUM, 131567, 408169]),
        ("mitochondrion", [COLI, PHAGE], [FUNGUS]),
        ("chloroplast", [COLI, PHAGE, FUNGUS, HUMAN], [MOSS]),
        ("membrane-bounded organelle", [COLI, PHAGE, PROKARYOTES], [MOSS]),
        ("ribosome", [PHAGE], [COLI]),
        ("host cell nucleus", [], [PHAGE, COLI]),
        ("bacterial outer membrane vesicle", [HUMAN, 2157], [COLI, PROKARYOTES]),
        ("anammoxosome", [HUMAN], [380738]),
        ("flower development", [MOSS, HUMAN], [ONION, 3193, 2759, 100272]),
        ("regulation of flower development", [MOSS], [ONION]),
        ("seed development", [MOSS], [ONION]),
        ("multicellular organismal process", [PLASMODIUM, COLI, PHAGE], [MOSS, HUMAN]),
        ("periplasmic space", [HUMAN, MOSS], [FUNGUS, COLI, 2157, 33154]),  # a union
    ],
)
def test_a_taxon_loses_what_it_cannot_have(model, name, lack_it, may_have_it):
    term = [term.name for term in model.labels.terms].index(name)
    assert [t for t in lack_it + may_have_it if model.absent_terms(t)[term]] == lack_it


@pytest.mark.parametrize("taxon", [COLI, 1117, 2157, PHAGE, PLASMODIUM, MOSS, 33090, FUNGUS, HUMAN])
def test_the_constraints_agree_with_an_independent_checker(model, graph, taxon):
    """The checker needs the taxa of a constraint, so it gets those that the small tree has."""
    rows = csv.DictReader(TAXON_CONSTRAINTS.read_text().splitlines(), delimiter="\t")
    statements = [(r["term"], r["relation"], [*map(int, r["taxa"].split())]) for r in rows]
    tree = nx.DiGraph((child, parent) for child, (parent, _) in TAXA.items())
    checker = Checker([s for s in statements if set(s[2]) <= TAXA.keys()], graph, tree)
    known = [c for c in default_clade_rule().go_constraints if set(c.taxa) <= TAXA.keys()]
    rule = replace(NO_RULE, go_constraints=tuple(known))
    absent = Clades(model.labels, None, model.taxonomy, rule).absent(taxon)
    sample = np.random.default_rng(taxon).choice(len(absent), 150)
    expected = [bool(checker.broken(model.labels.terms[term].id, taxon)) for term in sample]
    assert any(expected)
    assert absent[sample].tolist() == expected


@pytest.mark.parametrize(
    ("statement", "lack_it"),
    [
        (("only_in", (8782,), (33208,)), [COLI, MOSS]),  # This taxonomy has animals, but no birds.
        (("never_in", (8782,)), []),
        (("only_in", (OLD_COLI,), (2,)), [MOSS, HUMAN, 2759]),
        (("never_in", (OLD_COLI,)), [COLI]),
    ],
)
def test_a_constraint_on_a_missing_or_merged_taxon(taxonomy, statement, lack_it):
    rule = replace(NO_RULE, go_constraints=(Constraint(("x",), *statement),))
    clades = Clades(flat_labels(["x"], [set()]), None, taxonomy, rule)
    assert [taxon for taxon in (COLI, MOSS, HUMAN, 2759) if clades.absent(taxon)[0]] == lack_it


def test_an_enzyme_stays_though_the_reference_has_it_only_in_other_clades(taxonomy):
    terms = ["GO:0003824", "2.7.1.1", "K00844", "GO:0005488", "secreted"]
    labels = flat_labels(terms, [set(terms)] * 20 + [set()] * 20)
    model = model_of(taxonomy, [HUMAN] * 20 + [COLI] * 20, labels)
    assert dropped(model, COLI) == {"GO:0005488", "secreted"}
    assert dropped(replace(model, clade_rule=NO_RULE), COLI) == set(terms)  # as in format 2


def test_contigs_lose_eukaryotes_terms_and_keep_those_of_bacteria_and_viruses(model):
    terms = dropped(model, NOT_EUKARYOTES)
    assert {"mitochondrion", "chloroplast", "nucleus"} <= terms
    assert terms.isdisjoint({"ribosome", "viral capsid", "periplasmic space"})


def test_a_model_without_a_taxonomy_drops_terms_for_a_domain_or_kingdom(model):
    bare = replace(model, taxonomy=None)
    assert "nucleus" in dropped(bare, 2)
    assert {"flower development", "synapse"} <= dropped(bare, 4751)
    assert "flower development" not in dropped(bare, 33090)
    with pytest.raises(InputError, match="has no taxonomy"):
        bare.absent_terms(COLI)


def test_the_rule_is_saved_whole(tmp_path):
    archive.save(default_clade_rule(), tmp_path / "rule")
    assert archive.load(CladeRule, tmp_path / "rule") == default_clade_rule()


def logged(model, taxon, hit_ids=(), **options):
    hits = [Hit(name, "", 0, 1, 1, (1, 9), (1, 9), 9) for name in hit_ids]
    results, log = [Result("q", "", [], best_hit=hit) for hit in [*hits, None]], InputLog()
    assert list(log_taxon(results, model, taxon, log, **options)) == results
    return log.entries


def test_the_log_counts_the_dropped_terms_and_warns_of_none(model):
    (entry,) = logged(model, COLI)
    assert (entry.action, entry.count) == ("read", model.absent_terms(COLI).sum())
    for mixture in (131567, 408169):
        (entry,) = logged(model, mixture)
        assert entry.action == "warning"
        assert "drops no term" in entry.reason
        assert "prokaryotes" in entry.reason


@pytest.mark.parametrize(
    ("hit_ids", "expected"),
    [
        (["sp|P00000|X"] * 3 + ["sp|P00002|X"], "75% of the best hits are Bacteria."),
        (["P00002"], "100% of the best hits are Eukaryota."),
        (["P00000", "P00001"], "100% of the best hits are Bacteria or Archaea."),
        (["P00000", "P00002"], "several domains"),
    ],
)
def test_without_a_taxon_the_best_hits_suggest_a_domain(taxonomy, hit_ids, expected):
    (entry,) = logged(model_of(taxonomy, [COLI, 2157, HUMAN]), None, hit_ids)
    assert expected in entry.reason


def test_the_suggestion_may_be_a_warning(taxonomy):
    (entry,) = logged(model_of(taxonomy, [COLI, HUMAN]), None, ["P00000"], advice_as="warning")
    assert entry.action == "warning"


def test_a_reference_of_one_domain_suggests_none(taxonomy):
    assert logged(model_of(taxonomy, [FUNGUS, HUMAN]), None, ["P00000"]) == []

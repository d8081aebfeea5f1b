"""What a model of all terms says of new proteins."""

import re
import subprocess
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.special import expit

import signpair
from families import RESIDUES, random_protein
from project import ENVIRONMENT
from signpair.all_terms.hierarchy import origins_of
from signpair.all_terms.model_table import combiner_rows
from signpair.all_terms.voters import VOTERS
from signpair.all_terms.voters.hits import HitVoter
from signpair.errors import InputError
from signpair.model.classifier import Query
from signpair.model.predict import WORTH_FORKING
from species import FAMILIES, HUMAN, RAREST, TERMS, VIBRIO, YEAST, family_terms, oily_protein
from trained import read_rows, write_fasta

ENTRY = re.compile(r"(\S+) \((positive|negative), .*?contribution=(\S+)\)")


def test_a_new_species_gets_its_families_terms_and_no_others(reference):
    calls = reference.model.predict(reference.queries, calls_only=True, most_specific=True, taxon=2)
    found = calls.groupby("protein", sort=False).category.agg(set)
    expected = [set(family_terms(family, VIBRIO)) for family in range(FAMILIES)]
    assert all(terms <= right for terms, right in zip(found, expected, strict=True))
    assert sum(terms == right for terms, right in zip(found, expected, strict=True)) >= 20
    assert all(f"GO:10000{family:02}" in terms for family, terms in enumerate(found))
    assert (calls.best_hit.str.split("F").str[1] == calls.protein.str.split("F").str[1]).all()


def test_the_rarest_term_is_predicted_for_its_family_alone(reference):
    queries = {"twin": reference.sequences[f"T{YEAST}F7"], "other": reference.queries["T666F9"]}
    rows = reference.model.predict(queries, min_probability=0).set_index(["category", "protein"])
    assert rows.probability[RAREST, "twin"] > 100 * rows.probability[RAREST, "other"]
    assert len(rows) == 2 * (len(TERMS) - 2)


@given(
    junk=st.text([*RESIDUES, "X"], min_size=1, max_size=60),
    families=st.lists(st.integers(0, FAMILIES - 1), max_size=3),
    taxon=st.sampled_from([None, VIBRIO, HUMAN]),
)
def test_any_proteins_rows_are_consistent_and_add_up(reference, junk, families, taxon):
    sequence = "M" + junk + "".join(reference.sequences[f"T{YEAST}F{n}"] for n in families)
    frame = reference.model.predict({"query": sequence}, min_probability=0, taxon=taxon)
    if frame.probability.isna().all():  # it was taken for DNA
        return
    rows = frame.set_index("category")
    for term, row in rows.iterrows():
        for parent in TERMS[term][2]:
            assert TERMS[parent][2] == [] or rows.probability[parent] >= row.probability
        entries = ENTRY.findall(row.evidence)
        total = row.baseline + sum(float(part) for *_, part in entries) + row.others
        assert total == pytest.approx(row.log_odds, abs=1e-3)
        assert expit(row.log_odds) == pytest.approx(row.probability)
        assert all((float(part) > 0) == (label == "positive") for _, label, part in entries)
        if row.via:
            assert (rows.probability[row.via], rows.via[row.via]) == (row.probability, "")
            assert term in reference.model.labels.ontology.ancestors(row.via)


def test_a_parent_that_the_hierarchy_raises_names_its_child(reference):
    model = reference.model
    terms = [term.id for term in model.labels.terms_of(model.labels.groups[1])]
    head = model.classifier.heads[1]
    weights = head.weights.copy()
    weights[np.isin(head.terms, [terms.index("GO:0043226"), terms.index("GO:0005634")])] = 0
    classifier = replace(
        model.classifier, heads=[model.classifier.heads[0], replace(head, weights=weights)]
    )
    rows = replace(model, classifier=classifier).predict({"q": reference.sequences[f"T{HUMAN}F2"]})
    assert (
        rows.set_index("category").via[["GO:0043226", "GO:0005634"]].tolist() == ["GO:0005730"] * 2
    )


@given(st.integers(0, 10_000))
def test_the_hierarchy_against_a_closure_by_matrix_powers(seed):
    random = np.random.default_rng(seed)
    links, values = np.tril(random.random((12, 12)) < 0.2, -1), random.integers(0, 6, 12) * 1.0
    below = np.linalg.matrix_power(links | np.eye(12, dtype=bool), 12).T
    order = random.permutation(links.sum())
    origins = origins_of(values, *(ends[order].astype(np.int32) for ends in np.nonzero(links)))
    np.testing.assert_array_equal(values[origins], np.where(below, values, -1).max(axis=1))
    assert below[np.arange(12), origins].all()
    assert (origins == np.arange(12))[values[origins] == values].all()


@given(st.integers(0, 10_000))
def test_resembling_a_protein_never_counts_against_its_terms(reference, seed):
    random, model = np.random.default_rng(seed), reference.model
    query = model.reference.take([random.integers(len(model.reference))])
    found = {name: source.search(query) for name, source in model.sources.items()}
    scores, absent = found["search"].scores, model.absent_terms(None)
    place = random.integers(scores.nnz)

    def log_odds():
        scorer = model.classifier.scorer(model.labels, found, np.arange(len(model.reference)))
        return np.concatenate([s.log_odds for s in next(scorer([Query(0, [0, 1], absent)]))])

    before = log_odds()
    scores.data[place] += random.integers(1, 300)
    has = model.labels.positive[[scores.indices[place]]].toarray()[0]
    assert (log_odds()[has] >= before[has] - 1e-9).all()


@given(
    family=st.integers(0, FAMILIES - 1),
    least=st.floats(0.001, 0.99),
    taxon=st.sampled_from([None, VIBRIO]),
)
def test_skipping_improbable_terms_changes_no_row(reference, family, least, taxon):
    random = np.random.default_rng(family)
    queries = {"relative": reference.queries[f"T666F{family}"], "oily": oily_protein(random, 80)}
    every, some = (
        reference.model.predict(queries, min_probability=p, taxon=taxon) for p in (0, least)
    )
    expected, rows = (f[f.probability >= least].reset_index(drop=True) for f in (every, some))
    pd.testing.assert_frame_equal(rows, expected, rtol=1e-12, check_dtype=False)


def test_a_query_gets_the_same_bits_alone_as_in_a_block(reference):
    together = reference.model.predict(reference.queries)
    for name in ("T666F0", "T666F21", "T666F39"):
        alone = reference.model.predict({name: reference.queries[name]})
        assert alone.log_odds.tolist() == together.log_odds[together.protein == name].tolist()


def test_composition_speaks_where_there_is_no_hit(reference):
    random = np.random.default_rng(1)
    queries = {"oily": oily_protein(random, 110), "plain": random_protein(random, 110)}
    rows = reference.model.predict(queries, min_probability=0).set_index(["category", "protein"])
    assert not rows.homologue.any()
    assert rows.probability["GO:0016020", "oily"] > 1.5 * rows.probability["GO:0016020", "plain"]


def test_a_clade_loses_the_terms_that_it_does_not_have(reference):
    def places(taxon):
        rows = reference.model.predict(reference.queries, min_probability=0, taxon=taxon)
        return set(rows.query("aspect == 'cellular_component'").name)

    anywhere = {"cytosol", "membrane"}
    assert places(VIBRIO) == anywhere | {"periplasmic space"}
    assert places(HUMAN) == anywhere | {"organelle", "nucleus", "nucleolus"}
    assert places(None) == places(VIBRIO) | places(HUMAN)


def test_a_bacterium_has_no_nucleus_even_if_the_reference_has_no_bacterium(reference):
    model = reference.train({p: t for p, t in reference.labels.items() if "T4932" in p})
    names = set(model.predict(reference.queries, min_probability=0, taxon=VIBRIO).name)
    assert "cytosol" in names
    assert not {"organelle", "nucleus", "nucleolus"} & names


def test_a_taxon_needs_a_taxonomy_that_knows_it(reference):
    with pytest.raises(InputError, match="Taxon 7 is not in"):
        reference.model.predict(reference.queries, taxon=7)
    with pytest.raises(InputError, match="has no taxonomy"):
        replace(reference.model, taxonomy=None).predict(reference.queries, taxon=VIBRIO)


def test_the_least_probability_suits_the_format_and_no_record_is_lost(run, reference, tmp_path):
    queries = write_fasta(tmp_path / "queries", reference.queries | {"empty": ""})
    command = "predict", reference.folder / "model.signpair", queries
    *rows, empty = read_rows(run(*command)[1])
    scores = [float(line.split()[2]) for line in run(*command, "--format", "cafa")[1].splitlines()]
    assert 0.01 <= min(scores) < 0.1 <= min(float(row["probability"]) for row in rows)
    assert (empty["protein"], empty["category"], empty["note"]) == ("empty", "", "empty sequence")
    strict = read_rows(run(*command, "--min-probability", 1)[1])
    assert [(r["protein"], r["category"]) for r in strict] == [
        (q, "") for q in [*reference.queries, "empty"]
    ]


def test_an_explanation_shows_the_head_and_adds_up(run, reference):
    out = run("explain", reference.folder / "model.signpair", reference.queries["T666F4"])[1]
    _, *terms = out.split("\n\n")
    assert {text.split(":")[1][8:] for text in terms[:2]} == {"process 4", "membrane"}
    for text in terms:
        *parts, total = map(float, re.findall(r"(?m)^[ =] +([+-]\d+\.\d\d) ", text))
        assert sum(parts) == pytest.approx(total, abs=0.005 * (len(parts) + 1))
        assert "own make-up" in text


def test_diamond_serves_the_same_model(reference):
    options = {"calls_only": True, "most_specific": True}
    seeds, diamond = (
        reference.model.predict(reference.queries, 2, engine=engine, **options)
        .query("aspect == 'biological_process'")
        .set_index(["protein", "category"])
        for engine in ("scan", "diamond")  # the earlier name of seeds
    )
    pd.testing.assert_series_equal(diamond.best_hit, seeds.best_hit)
    np.testing.assert_allclose(diamond.probability, seeds.probability, atol=0.1)


@pytest.mark.parametrize(
    ("label", "expected"),
    [("{}.{}.1.{}", ["4", "4.2", "4.2.1", "4.2.1.16"]), ("kind {2}", ["kind 16"])],
    ids=["EC numbers", "flat labels"],
)
def test_labels_without_an_ontology(reference, label, expected):
    families = {name: int(name.split("F")[1]) for name in reference.sequences}
    labels = {name: label.format(1 + n % 4, 1 + n % 2, 1 + n) for name, n in families.items()}
    model = signpair.train(reference.sequences, labels)
    calls = model.predict({"query": reference.queries["T666F15"]}, calls_only=True)
    assert calls.category.tolist() == expected


@pytest.mark.parametrize("count", [2, 9, 40])
def test_a_reference_without_homologues_of_its_own_still_heeds_a_querys(reference, count):
    labels = dict(list(reference.labels.items())[:count])
    rows = reference.train(labels).predict({"query": reference.queries["T666F0"]})
    assert rows.set_index("category").probability["GO:1000000"] > 0.5


def test_the_zeros_of_a_yes_no_table_are_negatives(reference):
    oily = {name: int("GO:0016020" in terms) for name, terms in reference.labels.items()}
    table = pd.DataFrame({"protein": list(oily), "oily": list(oily.values())})
    rows = signpair.train(reference.sequences, table).predict(reference.queries, min_probability=0)
    assert rows.call.tolist() == [family % 4 == 0 for family in range(FAMILIES)]
    with pytest.raises(InputError, match="every labelled protein the same labels"):
        signpair.train(reference.sequences, dict.fromkeys(reference.sequences, "kinase"))


def test_an_aspect_of_one_species_is_fitted_within_it(reference):
    def kept(name, terms):
        return terms if f"T{YEAST}" in name else terms[-1:]

    labels = {name: kept(name, terms) for name, terms in reference.labels.items()}
    rows = reference.train(labels).predict(reference.queries, min_probability=0)
    assert (
        rows.query("category == 'GO:1000006'").set_index("protein").probability.idxmax() == "T666F6"
    )
    assert rows.query("category >= 'GO:1'").probability.median() < 0.05


@dataclass(frozen=True, eq=False)
class EqualVote(HitVoter):
    @classmethod
    def fit(cls, kind, source, reference, training):
        return cls(kind, source, trust=0.9, guess_weight=1, least_bits=20)

    def weigh(self, bits, closeness):
        return np.ones(len(bits))


def test_a_new_voter_is_a_class_and_a_line(reference, monkeypatch, tmp_path):
    monkeypatch.setattr("signpair.all_terms.fit.VOTERS", {"equal_vote": EqualVote})  # no other
    monkeypatch.setitem(VOTERS, "equal_vote", EqualVote)
    reference.train().save(tmp_path / "model")
    model = signpair.load_model(tmp_path / "model")
    calls = model.predict({"query": reference.queries["T666F5"]}, calls_only=True)
    assert "GO:1000005" in set(calls.category)
    assert {row[1] for row in combiner_rows(model.classifier, model.labels)} == {
        "frequency",
        "head",
        "equal_vote",
    }


def test_a_model_depends_on_no_thread_and_survives_saving(reference, tmp_path):
    reference.train(threads=3).save(tmp_path / "again")
    assert (tmp_path / "again").read_bytes() == (reference.folder / "model.signpair").read_bytes()
    found = signpair.load_model(tmp_path / "again").predict(reference.queries, 3, taxon=VIBRIO)
    pd.testing.assert_frame_equal(found, reference.model.predict(reference.queries, taxon=VIBRIO))


def test_a_batch_that_is_shared_among_processes_gives_the_same_file(reference, tmp_path):
    proteins = list(reference.sequences.items())[: WORTH_FORKING + 10]
    (fasta := tmp_path / "many.fasta").write_text("".join(f">{i}\n{s}\n" for i, s in proteins))
    command = ["signpair", "predict", reference.folder / "model.signpair", fasta, "--threads"]
    one, two = (subprocess.check_output([*command, n], env=ENVIRONMENT) for n in ("1", "2"))
    assert one == two
    assert len({row.split(b"\t")[0] for row in one.splitlines()[1:]}) > WORTH_FORKING

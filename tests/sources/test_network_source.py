"""From edges to partners, to their vote, and to the predictions of both kinds of model."""

import re

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.sparse import csr_array, random_array
from scipy.special import expit

import signpair
from linked import TERMS, Linked
from signpair.chosen.ensemble import fit_by_status, log_odds_by_status, status_of
from signpair.chosen.fit import fit_method
from signpair.config import check_config
from signpair.data.proteins import Proteins
from signpair.data.similarities import Similarities
from signpair.evaluation.independent import independent_labels
from signpair.evaluation.split import Split
from signpair.inputs.downloads.locator import Locator
from signpair.inputs.log import InputLog
from signpair.methods.options import Options
from signpair.model.classifier import LINKED, NEW, UNLINKED
from signpair.reference.read import read_reference
from signpair.solvers.problem import Settings
from signpair.sources import NetworkSettings
from signpair.sources.diffusion import DAMPING, FAINT, KEPT, STEPS, closest_partners
from signpair.sources.network import Network
from signpair.sources.source import Context
from trained import write_fasta

ENTRY = re.compile(r"(\S+) \((positive|negative), .*?contribution=(\S+)\)( by my net)?")


def graph(size, density, seed=0):
    upper = random_array((size, size), density=density, rng=seed, dtype=np.float32).toarray()
    return np.triu(upper, 1) + np.triu(upper, 1).T


def normalised(weights):
    roots = np.sqrt(weights.sum(axis=1).clip(1e-20))
    return weights / roots[:, None] / roots


@given(st.integers(2, 40), st.floats(0.02, 1), st.sampled_from([1e-6, 1, 1000]))
def test_partners_are_the_damped_sum_of_short_walks_in_any_unit(size, density, unit):
    step = normalised(weights := graph(size, density))
    expected = sum(DAMPING**n * np.linalg.matrix_power(step, n + 1) for n in range(STEPS))
    np.fill_diagonal(expected, 0)
    found = closest_partners(csr_array(unit * weights))
    expected[expected < FAINT * expected.max(axis=1, keepdims=True)] = 0
    np.testing.assert_allclose(found.toarray(), expected, atol=1e-5)
    assert (found.data > 0).all()


def test_a_dense_network_keeps_its_strongest_partners():
    weights = graph(3 * KEPT, 1)
    weights[:50, :50] *= 20
    found = closest_partners(csr_array(weights))
    assert np.diff(found.indptr).max() <= KEPT
    assert found[:50, :50].nnz == 50 * 49


def test_each_case_is_calibrated_for_itself():
    """Partners all but decide, and the proteins without any are seldom positive."""
    random, n = np.random.default_rng(0), 8000
    linked = random.random(n) < 0.5
    labels = random.random((1, n)) < np.where(linked, 0.4, 0.1)
    sequence, network = labels + random.normal(size=(2, n)) * [[0.8], [0.3]]
    scores = np.array([[sequence, (network + sequence - 0.8) * linked]])
    networks = np.array([False, True])
    cases = status_of(scores, networks)
    assert cases.tolist() == np.where(linked, LINKED, UNLINKED).tolist()
    ensembles = fit_by_status(scores[..., ::2], networks, labels[:, ::2], False, Settings())

    def error(cases, among):
        (found,) = expit(log_odds_by_status(ensembles, scores, cases))[:, 1::2][:, among[1::2]]
        truth = labels[0, 1::2][among[1::2]]
        return max(abs((found - truth)[side].mean()) for side in (found < 0.25, found >= 0.25))

    assert max(error(cases, linked), error(cases, ~linked)) < 0.06
    assert error(np.full(n, NEW), np.ones(n, bool)) < 0.04
    assert error(np.full(n, NEW), ~linked) > 0.15


def test_a_rare_case_gets_its_own_base_rate():
    random = np.random.default_rng(0)
    linked = np.arange(1800) >= 100
    labels = random.random((1, 1800)) < np.where(linked, 0.4, 0.04)
    scores = (labels + random.normal(size=(2, 1800)))[None] * [[1], [0]] + [[0], [1]] * linked[None]
    ensembles = fit_by_status(scores, np.array([False, True]), labels, False, Settings())
    found = expit(ensembles[UNLINKED].log_odds(scores))[0, ~linked].mean()
    assert found == pytest.approx(labels[0, ~linked].mean(), abs=0.05)


@pytest.mark.parametrize("categories", [TERMS[:2], "all"])
def test_absence_from_the_network_is_evidence_but_only_for_the_datasets_own(tmp_path, categories):
    """Nine in ten of the proteins with partners have the first term, and none of the others."""
    study = Linked(tmp_path, orphans=400)
    study.classes = np.where((np.arange(460) >= 140) & (np.arange(460) % 11 > 0), 0, 1)
    study.edges = study.edges[(study.edges >= 140).all(axis=1)]
    study.write_files()
    queries = {name: study.sequences[name] for name in ("P70", "P80")} | {
        "new": study.sequences["P70"]
    }
    rows = study.train(categories).predict(queries, min_probability=0)
    found = rows[rows.category == TERMS[0]].set_index("protein").probability
    assert max(found["P70"], found["P80"]) < 0.25 < 0.5 < found["new"]


def test_a_protein_under_two_ids_is_not_its_own_partner(tmp_path):
    (tmp_path / "edges").write_text("g1\tg2\ng2\tg1.t1\ng2\tg3\n")
    proteins = Proteins.of(["M"] * 4, ["g1.t1", "g1.t2", "g2.t1", "g3.t1"])
    settings = NetworkSettings(name="net", network=str(tmp_path / "edges"))
    source = Network.open(settings, Context(proteins, None, Locator(tmp_path), InputLog(), None))
    found = source.search(proteins).dense() > 0
    assert found.tolist() == [[0, 0, 1, 1], [0, 0, 1, 1], [1, 1, 0, 1], [1, 1, 1, 0]]


def test_partners_count_where_the_inner_folds_hold_whole_species():
    proteins, species = Proteins.of(["M"] * 40), np.arange(40) // 10
    labels = np.arange(40)[None] % 2 == 0
    edges = (species[:, None] == species) & (labels == labels.T) & ~np.eye(40, dtype=bool)
    partners = Similarities(csr_array(edges), proteins, proteins, np.ones(40), np.ones(40))
    split = Split(np.arange(40), np.arange(0), species)
    _, fit = fit_method(Options("partner_vote"), partners.against, split, labels)
    assert ((fit.out_of_fold > 0) == labels).all()


def test_a_category_that_rests_on_interactions_alone_leaves_the_second_trial(tmp_path):
    study = Linked(tmp_path)
    study.code = lambda name: "IPI" if study.term(name) == TERMS[2] else "IDA"
    study.write_files()
    config, log = check_config({"datasets": [study.dataset(TERMS)]}), InputLog()
    given = config.datasets[0], config.evaluation, config.limits, Locator(tmp_path), log
    first = read_reference(given[0], [], 5, *given[2:4], InputLog()).labels
    assert [term.key for term in independent_labels(first, *given).terms] == TERMS[:2]
    assert [entry.count for entry in log.entries] == [first.counts[2]]


@pytest.fixture(scope="module")
def linked(tmp_path_factory):
    return Linked(tmp_path_factory.mktemp("linked"))


@pytest.fixture(scope="module", params=[TERMS, "all"], ids=["chosen", "all"])
def models(linked, request):
    """With the network, once saved, and without."""
    linked.train(request.param).save(path := linked.folder / "model.signpair")
    return signpair.load_model(path), linked.train(request.param, network=False)


def test_partners_make_the_calls_that_homologues_cannot_and_say_so(linked, models):
    orphans = {p: linked.sequences[p] for p in linked.unlabelled if int(p[1:]) >= 60}
    calls, without = (model.predict(orphans, calls_only=True).query("call") for model in models)
    assert calls.category.tolist() == [linked.term(protein) for protein in calls.protein]
    assert len(calls) >= len(orphans) - 1 > 5 * len(without)
    assert set(calls.note) == {"rests on my net, not on a hit"}
    for row in calls.itertuples():
        entries = ENTRY.findall(row.evidence)
        total = row.baseline + sum(float(entry[2]) for entry in entries) + row.others
        assert total == pytest.approx(row.log_odds, abs=1e-3)
        assert entries[0][1::2] == ("positive", " by my net")


def test_a_new_protein_gets_what_it_would_without_the_network(linked, models):
    """Whether its id or its sequence is new."""
    sequences = linked.sequences
    queries = {"new": sequences["P70"], "P80": sequences["P90"], "P100": sequences["P0"]}
    found, expected = (model.predict(queries, min_probability=0) for model in models)
    np.testing.assert_allclose(found.probability, expected.probability, atol=5e-3)
    assert not found.evidence.str.contains("my net").any()


def test_a_protein_outside_the_network_is_called_by_its_homologues(linked, models):
    queries = {p: linked.sequences[p] for p in linked.unlabelled if int(p[1:]) < 60}
    calls = models[0].predict(queries, calls_only=True)
    assert calls.category.tolist() == [linked.term(protein) for protein in queries]


def test_a_query_is_joined_as_any_id_is_and_depends_on_no_other(linked, models):
    together = models[0].predict({p: linked.sequences[p] for p in ("P10", "P70")}, threads=2)
    alone = models[0].predict({"sp|P70|X_Y": linked.sequences["P70"]}, ids="accession")
    pd.testing.assert_frame_equal(together.query("protein == 'P70'").reset_index(drop=True), alone)


def test_explain_names_the_partners(linked, models, run, tmp_path):
    models[0].save(tmp_path / "model")
    query = write_fasta(tmp_path / "query", {"P70": linked.sequences["P70"]})
    code, out, _ = run("explain", tmp_path / "model", query)
    assert code == 0
    assert re.search(r"\+\d\.\d\d  P\d+ +has it +close by my net", out)
    assert "This call rests on my net, not on a hit." in out

"""A model that learns EC numbers beside GO, and hears the entries without an experiment."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import signpair
from families import random_protein
from references import flat_entry
from signpair import archive
from signpair.all_terms.aspect import Aspect
from signpair.all_terms.evaluate.held_out_sample import score_sample
from signpair.all_terms.evaluate.steps import evaluate
from signpair.all_terms.samples import fitting_sample, held_out_sample
from signpair.all_terms.steps import search_sample
from signpair.all_terms.training_data import TrainingData
from signpair.all_terms.voters.voter import Eligible
from signpair.model.classifier import Query
from signpair.model.lookup import have_by_experiment
from signpair.settings import SplitSettings
from swissprot import SwissProt as SmallSwissProt

FAMILIES, SPECIES, STUDIED = 24, 8, 2
OBO = "[Term]\nid: GO:0003674\nnamespace: molecular_function\n" + "".join(
    f"[Term]\nid: GO:10000{n:02}\nnamespace: molecular_function\nis_a: GO:0003674\n"
    for n in range(FAMILIES)
)


def mutated(random, sequence, distance):
    changed = random.random(len(sequence)) < distance
    return "".join(np.where(changed, random.permutation(list(sequence)), list(sequence)))


def entry(accession, sequence, taxon, term, code, number=None):
    names = "RecName: Full=Protein A;" + (f"\nEC={number};" if number else "")
    return flat_entry(accession, [(f"GO:10000{term:02}", code)], taxon, sequence, de=names)


class SwissProt:
    """Each family has a GO term, and the even ones are enzymes. Two species were studied, each
    in two thirds of the families."""

    def __init__(self, folder):
        random = np.random.default_rng(0)
        self.ancestors = [random_protein(random, 80 + n) for n in range(FAMILIES)]
        entries = [
            entry(
                f"P{taxon}00{n:02}",
                mutated(random, ancestor, 0.15),
                taxon + 1,
                n,
                "IDA" if taxon < STUDIED and n % 3 != taxon else "IEA",
                None if n % 2 else f"2.7.1.{n + 1}",
            )
            for taxon in range(SPECIES)
            for n, ancestor in enumerate(self.ancestors)
        ]
        self.unstudied, self.rare = random_protein(random, 90), random_protein(random, 120)
        entries += [entry(f"Q0000{n}", self.unstudied, n + 1, 5, "IEA") for n in range(3)]
        # Thirty strains have one enzyme, and a single species has a relative that is another.
        crowd = mutated(random, self.rare, 0.2)
        entries += [entry(f"O000{n:02}", crowd, 3, 0, "IEA", "3.1.1.1") for n in range(30)]
        entries.append(entry("O00099", self.rare, 4, 0, "IEA", "3.1.1.2"))
        self.file, self.obo = folder / "sprot.dat", folder / "go.obo"
        self.file.write_text("".join(entries))
        self.obo.write_text(OBO)
        signpair.train(self.file, self.file, self.obo).save(folder / "model")
        self.model = signpair.load_model(folder / "model")


@pytest.fixture(scope="module")
def swissprot(tmp_path_factory):
    return SwissProt(tmp_path_factory.mktemp("swissprot"))


def probabilities(model, sequence, name="query"):
    return model.predict({name: sequence}, min_probability=0).set_index("category").probability


def test_an_enzyme_gets_its_number_beside_its_go_term_and_another_protein_none(swissprot):
    queries = {"enzyme": swissprot.ancestors[2], "other": swissprot.ancestors[5]}
    calls = swissprot.model.predict(queries, calls_only=True, most_specific=True)
    assert set(zip(calls.protein, calls.aspect, calls.category, strict=True)) == {
        ("enzyme", "molecular_function", "GO:1000002"),
        ("enzyme", "ec", "2.7.1.3"),
        ("other", "molecular_function", "GO:1000005"),
    }


def test_a_crowd_of_strains_votes_once(swissprot):
    model = swissprot.model
    query = model.reference.take([len(model.reference) - 1])
    (voter,) = (voter for voter in model.classifier.voters if voter.kind == "distinct_vote")
    aspect = Aspect(model.labels, model.labels.groups[1])
    candidates = voter.candidates(model.sources["search"].search(query), 0)
    voters = voter.ballots_in(aspect, candidates, Eligible(aspect.labelled)).proteins
    assert len(candidates.proteins) > 30
    assert {model.reference.ids[protein][3:9] for protein in voters} >= {"O00099", "O00000"}
    assert len({row.tobytes() for row in aspect.positive(voters).toarray()}) == len(voters)


def test_a_frequent_ec_number_has_no_head_start(swissprot):
    numbers = ["3.1.1.1", "3.1.1.2"]  # Thirty entries have the first, and one has the second.
    stranger = random_protein(np.random.default_rng(1), 100)
    rows = swissprot.model.predict({"query": stranger}, min_probability=0).set_index("category")
    assert rows.baseline[numbers[0]] == rows.baseline[numbers[1]]
    frequent, rare = probabilities(swissprot.model, swissprot.rare)[numbers]
    assert rare > 0.5 > frequent


def test_chance_hits_give_no_ec_call_in_a_small_reference(tmp_path):
    files = SmallSwissProt(tmp_path).dataset
    model = signpair.train(files["sequences"], files["annotations"], files["ontology"])
    random = np.random.default_rng(777)
    strangers = {f"q{n}": random_protein(random, 100 + n) for n in range(200)}
    with pytest.warns(UserWarning, match="significant hit"):
        rows = model.predict(strangers, min_probability=0).query("aspect == 'ec'")
    assert rows.probability.max() < 0.5


def test_the_studied_entries_keep_a_list_of_hits_to_themselves(swissprot):
    model = swissprot.model
    search = replace(model.sources["search"], hits=1, depth=1)
    queries = model.reference.take(range(2 * FAMILIES, 3 * FAMILIES))
    scores = search.search(queries).scores
    assert (np.diff(scores.indptr) == 2).all()
    assert (model.labels.groups[0].has(scores.indices).reshape(-1, 2).sum(axis=1) == 1).all()
    assert (scores.indices.reshape(-1, 2) % FAMILIES == np.arange(FAMILIES)[:, None]).all()


def test_each_region_of_a_fusion_keeps_a_list_of_studied_entries_too(swissprot):
    model = swissprot.model
    search = replace(model.sources["search"], hits=2, depth=2)
    fusion = model.reference.of([swissprot.ancestors[2] + swissprot.ancestors[5]])
    found = model.classifier.divide({"search": search.search(fusion)}, np.array([False]), 1)
    regions = found["search"].regions[0]
    for row in range(2):
        hits, _ = regions.searched.sparse_row(row)
        assert sorted(model.labels.groups[0].has(hits)) == [False, False, True, True]


def test_electronic_labels_vote_and_are_named_as_evidence(swissprot):
    rows = swissprot.model.predict({"query": swissprot.unstudied}, min_probability=0)
    best = rows.query("aspect == 'molecular_function'").sort_values("probability").iloc[::-1]
    assert best.category.iloc[0] == "GO:1000005"
    assert best.probability.iloc[0] > 5 * best.probability.iloc[1]
    assert best.evidence.iloc[0].startswith("sp|Q00000|Q00000_TEST (positive")


def test_a_protein_does_not_vote_for_its_own_electronic_labels(swissprot):
    own = "sp|Q00000|Q00000_TEST"
    rows = swissprot.model.predict({own: swissprot.unstudied}).set_index("category")
    assert own not in rows.evidence["GO:1000005"]


@pytest.mark.parametrize("evidence", ["experimental", "all"])
def test_a_model_knows_which_labels_rest_on_an_experiment(swissprot, evidence):
    file = swissprot.file
    labels = signpair.train(file, file, swissprot.obo, evidence=evidence).labels
    proteins, terms = np.arange(SPECIES * FAMILIES), np.arange(FAMILIES)
    taxa, families = np.divmod(proteins, FAMILIES)
    expected = (families == terms[:, None]) & (taxa < STUDIED) & (families % 3 != taxa)
    np.testing.assert_array_equal(have_by_experiment(labels, proteins, terms), expected)


@settings(max_examples=20)
@given(st.integers(0, 10_000))
def test_resembling_a_protein_of_either_tier_never_counts_against_its_terms(swissprot, seed):
    random, model = np.random.default_rng(seed), swissprot.model
    query = model.reference.take([random.integers(len(model.reference))])
    found = {name: source.search(query) for name, source in model.sources.items()}
    scores, absent = found["search"].scores, model.absent_terms(None)
    place = random.choice(np.argsort(-scores.data)[:12])

    def log_odds():
        scorer = model.classifier.scorer(model.labels, found, np.arange(len(model.reference)))
        return np.concatenate([s.log_odds for s in next(scorer([Query(0, [0, 1], absent)]))])

    before = log_odds()
    scores.data[place] += random.integers(1, 300)
    has = model.labels.voting[[scores.indices[place]]].toarray()[0]
    assert (log_odds()[has] >= before[has] - 1e-9).all()


class Trial:
    """These are the samples and the searches of the workflow's evaluation."""

    def __init__(self, model):
        self.model, proteins, labels = model, model.reference, model.labels
        test = held_out_sample(np.arange(len(proteins)), labels, SplitSettings())
        training = fitting_sample(proteins, proteins.taxa, labels, test.training, 0)
        search = model.sources["search"]
        self.training, self.test = ((s, search_sample(search, s, 1)) for s in (training, test))
        self.held_out = ~test.training

    def data(self, labels):
        features = {"composition": self.model.sources["composition"].search(self.model.reference)}
        return TrainingData(labels, None, self.model.sources, features)


def test_the_held_out_labels_of_neither_tier_reach_a_prediction(swissprot, tmp_path):
    trial, labels = Trial(swissprot.model), swissprot.model.labels
    in_second_tier = np.isin(np.arange(len(trial.held_out)), labels.groups[0].second_tier)

    def stored(swapped):
        rows = np.arange(len(swapped))
        rows[swapped] = np.random.default_rng(0).permutation(rows[swapped])
        data = trial.data(replace(labels, both_tiers=labels.both_tiers[rows]))
        classifier = data.fit(*trial.training)
        scored = [each.probabilities for each in score_sample(data, classifier, *trial.test)]
        archive.save([classifier, scored], tmp_path / "all")
        return (tmp_path / "all").read_bytes()

    unchanged = stored(np.zeros(len(trial.held_out), bool))
    assert stored(in_second_tier & trial.held_out) == unchanged
    assert stored(in_second_tier & ~trial.held_out) != unchanged
    visible = labels.among(~trial.held_out)
    assert visible.voting[trial.held_out].nnz == 0
    assert not trial.held_out[visible.labelled()].any()


def test_each_kind_is_evaluated_as_an_aspect(swissprot):
    trial = Trial(swissprot.model)
    data = trial.data(swissprot.model.labels)
    _, rows = evaluate(data, trial.training, trial.test, None, 0.7)["aspects"]
    fmax = {(aspect, method): fmax for aspect, method, _, fmax, *_ in rows}
    for aspect in ("molecular_function", "ec"):
        assert fmax[aspect, "ensemble"] > fmax[aspect, "frequency"] + 0.2

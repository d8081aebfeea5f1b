"""Samples, leakage, and CAFA's measures."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from cafaeval.evaluation import cafa_eval
from hypothesis import given
from hypothesis import strategies as st

from linked import Linked
from signpair import archive
from signpair.all_terms.aspect import Aspect
from signpair.all_terms.evaluate import aspect_tables
from signpair.all_terms.evaluate.cafa import information
from signpair.all_terms.evaluate.held_out_sample import score_sample
from signpair.all_terms.samples import fitting_sample, held_out_sample
from signpair.all_terms.steps import search_sample
from signpair.all_terms.training_data import TrainingData
from signpair.data.proteins import Proteins
from signpair.errors import InputError
from signpair.reference.species import species_of
from signpair.settings import SplitSettings
from species import ECOLI, K12, TERMS


class Trial:
    """The steps of the workflow's evaluation."""

    def __init__(self, model, split="random"):
        self.model, proteins = model, model.reference
        species = species_of(proteins, model.taxonomy)
        families = species if split == "species" else np.arange(len(proteins))
        self.test = held_out_sample(families, model.labels, SplitSettings(split=split))
        self.training = fitting_sample(proteins, species, model.labels, self.test.training, 0)
        self.hits = [
            search_sample(model.sources["search"], sample, threads=2)
            for sample in (self.training, self.test)
        ]

    def run(self, positive=None):
        model = self.model
        labels = model.labels if positive is None else replace(model.labels, positive=positive)
        found = {
            n: each.search(model.reference) for n, each in model.sources.items() if n != "search"
        }
        training_data = TrainingData(labels, model.taxonomy, model.sources, found)
        classifier = training_data.fit(self.training, self.hits[0])
        return classifier, list(score_sample(training_data, classifier, self.test, self.hits[1]))


def table(name, aspects):
    header, rows_of = aspect_tables.TABLES[name]
    return pd.DataFrame([row for scored in aspects for row in rows_of(scored, 0.7)], columns=header)


def shuffled(labels, proteins, seed):
    """These proteins swap their labels, but only with those that have the same aspects."""
    rows, random = np.arange(labels.positive.shape[0]), np.random.default_rng(seed)
    kinds = sum(2**n * group.has(proteins) for n, group in enumerate(labels.groups))
    for kind in set(kinds):
        rows[proteins[kinds == kind]] = random.permutation(proteins[kinds == kind])
    return labels.positive[rows]


@pytest.mark.parametrize("split", ["random", "species", "network"])
def test_the_held_out_labels_reach_no_member_and_no_prediction(reference, tmp_path, split):
    model = Linked(tmp_path).train("all") if split == "network" else reference.model
    trial, labels = Trial(model, split.replace("network", "random")), model.labels

    def stored(positive):
        classifier, aspects = trial.run(positive)
        archive.save([classifier, [each.probabilities for each in aspects]], tmp_path / "all")
        return (tmp_path / "all").read_bytes()

    held, kept = np.flatnonzero(~trial.test.training), np.flatnonzero(trial.test.training)
    assert stored(shuffled(labels, held, 0)) == stored(None) != stored(shuffled(labels, kept, 0))


def test_real_labels_are_learnt_and_shuffled_ones_are_not(reference):
    trial, everyone = Trial(reference.model), np.arange(len(reference.model.reference))

    def lead(positive):
        found = table("aspects", trial.run(positive)[1]).groupby("method").fmax_weighted.mean()
        return found.ensemble - found.frequency

    assert lead(None) > 0.3
    assert np.mean([lead(shuffled(reference.model.labels, everyone, n)) for n in range(3)]) < 0.04


def test_the_combiner_never_meets_a_querys_own_species(reference):
    trial, taxa = Trial(reference.model), reference.model.reference.taxa
    species = np.where(taxa == K12, ECOLI, taxa)
    columns = trial.hits[0].columns
    for query, hits in zip(trial.training.queries, columns, strict=True):
        others = np.flatnonzero(trial.test.training & (species != species[query]))
        assert sorted(hits[hits >= 0]) == others.tolist()


def test_without_taxa_a_query_meets_no_copy_of_itself(reference):
    proteins = Proteins.of(["MKV", "WWH", "MKV", *reference.model.reference.sequences[3:]])
    everyone = np.ones(len(proteins), bool)
    sample = fitting_sample(
        proteins, species_of(proteins, None), reference.model.labels, everyone, 0
    )
    assert sample.allowed(slice(None)).of(0, np.arange(4)).tolist() == [False, True, False, True]


@given(st.lists(st.integers(1, 100), min_size=2, max_size=6), st.integers(0, 99))
def test_whole_families_are_held_out_and_some_are_left(reference, shares, seed):
    size = len(reference.model.reference)
    families = np.searchsorted(np.cumsum(shares) * size / sum(shares), np.arange(size), "right")
    if len(set(families)) == 1:
        with pytest.raises(InputError, match="leaves nothing to test on"):
            held_out_sample(families, reference.model.labels, SplitSettings(seed=seed))
        return
    sample = held_out_sample(families, reference.model.labels, SplitSettings(seed=seed))
    assert not set(families[sample.training]) & set(families[~sample.training])
    assert sample.training.any()
    assert len(sample.queries) > 0 == sample.training[sample.queries].sum()


def test_information_follows_its_definition(reference):
    labels = reference.model.labels
    for aspect in (Aspect(labels, group) for group in labels.groups):
        has = pd.DataFrame(labels.block(aspect.group.labelled, aspect.group.terms))
        has.columns = [term.id for term in aspect.terms]
        eligible = [has[[p for p in TERMS[t][2] if p in has]].all(axis=1).sum() for t in has]
        expected = -np.log2((has.sum() + 1) / (np.array(eligible) + 1))
        np.testing.assert_allclose(information(aspect), expected, atol=1e-12)


def test_the_measures_agree_with_cafaeval(reference, tmp_path):
    labels = reference.model.labels
    noisy = shuffled(labels, np.arange(0, labels.positive.shape[0], 3), 0)
    _, aspects = Trial(reference.model).run(noisy)
    rows = table("held_out", aspects)
    bits = [zip(each.aspect.terms, information(each.aspect), strict=True) for each in aspects]
    files = {
        "runs/ours": rows.query("probability > 0").drop(columns="label"),
        "truth": rows.query("label")[["protein", "category"]],
        "bits": pd.DataFrame((term.id, value) for pairs in bits for term, value in pairs),
    }
    (tmp_path / "runs").mkdir()
    for name, content in files.items():
        content.to_csv(tmp_path / name, sep="\t", header=False, index=False)
    paths = (str(tmp_path / name) for name in ("runs", "truth", "bits"))
    curves = cafa_eval(reference.files["ontology"], *paths, no_orphans=True, n_cpu=1)[0]
    expected = curves.groupby("ns").agg({"f": "max", "f_w": "max", "s_w": "min"})
    found = table("aspects", aspects).query("method == 'ensemble'").set_index("aspect")
    np.testing.assert_allclose(found[["fmax", "fmax_weighted", "smin"]], expected, atol=1e-6)
    by_aspect = rows.assign(
        call=rows.probability >= 0.7, aspect=[TERMS[t][1] for t in rows.category]
    )
    precision = by_aspect.query("call").groupby("aspect").label.mean()
    np.testing.assert_allclose(found.precision.dropna(), precision)
    assert found.fmax.between(0.4, 0.95).all()

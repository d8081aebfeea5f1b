"""Queries that are a part of a protein, two proteins in one, broken, or like nothing known."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import signpair
from linked import Linked
from signpair.align.scoring import Scoring
from signpair.align.traceback import pair_score
from signpair.data.labels import Term
from signpair.data.notes import Note
from signpair.data.record import Record
from signpair.inputs.log import InputLog
from signpair.jobs.predicting import annotate_batches, search_batch
from signpair.model.predict import predict
from signpair.model.request import Request
from signpair.model.results import Prediction, Result
from signpair.outputs import explanation, summary, tsv
from signpair.tsv import line

FAMILIES, MEMBERS, LENGTH, DOMAIN = 40, 6, 300, 90
# Were tryptophan and cysteine as common as the rest, alignments would run far into random residues.
RESIDUES = list("LLLLLAAAAGGGVVVEEESSSIIIKKKRRRDDDTTTPPNNQQFFYYMHCW")
RANDOM = np.random.default_rng(0)
ANCESTORS = ["".join(RANDOM.choice(RESIDUES, LENGTH)) for _ in range(FAMILIES)]
UNKNOWN = "".join(RANDOM.choice(RESIDUES, 400))


def relative(family, seed=100):
    random = np.random.default_rng([family, seed])
    changed = random.random(LENGTH) < 0.15
    return "".join(np.where(changed, random.choice(RESIDUES, LENGTH), list(ANCESTORS[family])))


@pytest.fixture(scope="module")
def model():
    """Each family has an activity of its own, and nearly all of them are "common"."""
    members = {f"F{f}M{m}": (f, m) for f in range(FAMILIES) for m in range(MEMBERS)}
    sequences = {name: relative(*member) for name, member in members.items()}
    labels = {
        name: [f"activity{family}", "common" if family < FAMILIES - 2 else "rare"]
        for name, (family, _) in members.items()
    }
    return signpair.train(sequences, labels, threads=1)


@pytest.fixture(scope="module")
def crowded(model):
    """One family fills this model's list of hits."""
    search = replace(model.sources["search"], hits=MEMBERS, depth=MEMBERS)
    return replace(model, sources=model.sources | {"search": search})


def result_of(model, sequence, request=None, **marks):
    (result,) = predict(model, [Record("q", "", sequence, 1, **marks)], 1, request or Request())
    return result


def activities(result):
    return {row.term.key for row in result.predictions if row.call} - {"common", "rare"}


def kinds(result):
    return [note.kind for note in result.notes]


def test_a_whole_protein_has_its_activity_and_no_note(model):
    result = result_of(model, relative(3))
    assert activities(result) == {"activity3"}
    assert not result.notes
    assert not any(row.notes for row in result.predictions)
    assert result.best_hit.hit_coverage > 0.95


@pytest.mark.parametrize(
    ("rest", "notes"), [("", ["fragment"]), (UNKNOWN, [])], ids=["alone", "long"]
)
def test_one_domain_does_not_bring_the_whole_proteins_activity(model, rest, notes):
    result = result_of(model, relative(3)[:DOMAIN] + rest)
    assert result.best_hit.id.startswith("F3M")
    assert 0.25 < result.best_hit.hit_coverage < 0.5
    assert activities(result) == set()
    assert kinds(result) == notes
    lenient = result_of(model, relative(3)[:DOMAIN] + rest, Request(precision=0.001))
    (call,) = (row for row in lenient.predictions if row.term.key == "activity3")
    assert "only" in lenient.note + call.note


def test_a_fragment_in_the_reference_does_not_vouch_for_a_piece(model):
    search, reference = model.sources["search"], model.reference
    sequences, place = reference.sequences, reference.ids.index("F3M0")
    sequences[place] = relative(3)[:DOMAIN]

    def result_with(description):
        changed = reference.of(sequences, reference.ids, [""] * len(sequences))
        changed.descriptions[place] = description
        sources = model.sources | {"search": replace(search, reference=changed)}
        return result_of(replace(model, reference=changed, sources=sources), sequences[place])

    whole, fragment = result_with("Enzyme"), result_with("Enzyme (Fragment)")
    assert (activities(whole), kinds(whole)) == ({"activity3"}, [])
    assert (activities(fragment), kinds(fragment)) == (set(), ["fragment"])


def test_a_domain_beside_another_enzyme_brings_no_activity_either(model):
    result = result_of(model, relative(3)[:DOMAIN] + relative(4))
    assert len(result.regions) == 2
    assert activities(result) == {"activity4"}


def test_a_gene_that_is_marked_partial_keeps_its_call_with_a_note(model):
    result = result_of(model, relative(3)[:DOMAIN], is_partial=True)
    assert activities(result) == {"activity3"}
    assert kinds(result) == ["partial"]


@pytest.mark.parametrize("families", [(1, 2), (2, 1), (5, 6, 7)])
@pytest.mark.parametrize("which", ["model", "crowded"])
def test_each_region_of_a_fusion_gets_its_own_calls(request, which, families):
    model, sequence = request.getfixturevalue(which), "".join(map(relative, families))
    result = result_of(model, sequence, Request(detail="genome", require_hit=True))
    assert activities(result) == {f"activity{family}" for family in families}
    expected = [(n * LENGTH + 1, (n + 1) * LENGTH) for n in range(len(families))]
    np.testing.assert_allclose(result.regions, expected, atol=15)
    assert "{}-{}".format(*result.regions[1]) in result.note
    rows = {row.term.key: row for row in result.predictions}
    for family, region in zip(families, result.regions, strict=True):
        assert rows[f"activity{family}"].region == region
        assert rows[f"activity{family}"].best_hit.id.startswith(f"F{family}M")
        assert any(hit.id.startswith(f"F{family}M") for hit in result.hits)


def test_repeats_and_a_long_insertion_are_one_region(model):
    protein = relative(3)
    for sequence in (protein + relative(3, seed=101), protein[:150] + UNKNOWN * 3 + protein[150:]):
        result = result_of(model, sequence)
        assert not result.regions
        assert activities(result) == {"activity3"}


@settings(max_examples=15, deadline=None)
@given(st.lists(st.tuples(st.integers(0, FAMILIES - 1), st.integers(30, LENGTH)), max_size=3))
def test_the_evidence_for_any_mosaic_adds_up(crowded, parts):
    sequence = UNKNOWN[:20] + "".join(relative(family)[:length] for family, length in parts)
    result = result_of(crowded, sequence, Request(min_probability=0))
    assert len(result.predictions) == FAMILIES + 2
    for row in result.predictions:
        reasons = row.reasons
        listed = sum(entry.contribution for entry in reasons.evidence)
        assert reasons.baseline + listed + reasons.others == pytest.approx(row.log_odds, abs=1e-4)
        assert all((entry.contribution > 0) == entry.positive for entry in reasons.evidence)
    assert tsv.result_lines(result) == "".join(map(line, result.rows()))


def test_the_evidence_adds_up_for_a_fusion_that_has_partners(tmp_path):
    study = Linked(tmp_path, orphans=30)
    name = next(name for name in study.unlabelled if int(name[1:]) >= study.first_orphan)
    study.sequences[name] = study.sequences["P1"] + study.sequences["P2"]
    study.write_files()
    records = [Record(name, "", study.sequences[name], 1)]
    (result,) = predict(study.train("all"), records, 1, Request(min_probability=0))
    assert len(result.regions) == 2
    evidence = [entry for row in result.predictions for entry in row.reasons.evidence]
    assert any(entry.protein.link for entry in evidence)
    for row in result.predictions:
        listed = sum(entry.contribution for entry in row.reasons.evidence)
        assert row.reasons.baseline + listed + row.reasons.others == pytest.approx(row.log_odds)


def test_a_regions_hits_have_their_exact_scores_against_the_whole_query(crowded):
    sequence = relative(1) + relative(2)
    queries = crowded.reference.of([sequence])
    found = {"search": crowded.sources["search"].search(queries)}
    hits, scores = crowded.classifier.divide(found, np.array([False]), 1)["search"].sparse_row(0)
    assert len(hits) > found["search"].scores.nnz
    targets = crowded.reference.take(hits).sequences
    assert scores.tolist() == [pair_score(sequence, target, Scoring()) for target in targets]


def test_fusions_get_the_same_rows_alone_together_and_in_the_workflows_jobs(crowded):
    queries = {f"q{n}": relative(n) + relative(n + 1)[: 100 * (n % 4)] for n in range(6)}
    alone = pd.concat(crowded.predict({name: s}) for name, s in queries.items())
    together = crowded.predict(queries, threads=2)
    pd.testing.assert_frame_equal(together, alone.reset_index(drop=True), check_exact=True)
    records = [Record(name, "", sequence, 1) for name, sequence in queries.items()]
    results = annotate_batches(crowded, [search_batch(crowded, records, 1)], None, own=False)
    assert [row.log_odds for r in results for row in r.predictions] == together.log_odds.tolist()


def test_explain_gives_the_range_of_each_calls_region(model):
    result = result_of(model, relative(1) + relative(2), Request(detail="alignments"))
    text = "".join(explanation.lines([result], model.precision))
    for first, last in result.regions:
        assert f"Residues {first}-{last} voted by themselves." in text


@pytest.mark.parametrize(
    ("marks", "words"), [({"is_pseudo": True}, "pseudogene"), ({"inner_stops": 2}, "2 stop codons")]
)
def test_a_broken_gene_gets_a_note_and_no_call(model, marks, words):
    result = result_of(model, relative(3), **marks)
    assert words in result.note
    assert result.best_hit
    assert max(row.probability for row in result.predictions) > model.precision
    assert not any(row.call for row in result.predictions)


def test_a_call_without_a_hit_has_a_note_or_is_not_made(model):
    queries = {"unknown": UNKNOWN, "real": relative(3)}
    calls = model.predict(queries, calls_only=True).query("call").set_index("protein")
    assert calls.category["unknown"] == "common"
    assert "hit" in calls.note["unknown"]
    assert set(calls.note["real"]) == {""}
    needing = model.predict(queries, calls_only=True, require_hit=True).query("call")
    assert needing.protein.tolist() == ["real", "real"]


def test_the_summary_gives_each_call_its_own_note(model):
    notes = {"a": Note("unsupported"), "b": Note("rests_on_part", "30%"), "c": Note("unsupported")}
    calls = [Prediction(Term(t, t), 0.9, call=True, notes=(note,)) for t, note in notes.items()]
    _, row = summary.lines([Result("q", "", calls)], model, Request(), InputLog())
    assert f"\ta, c: {notes['a']}; b: {notes['b']}\t" in row

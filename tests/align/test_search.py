import gc
import shutil
import tempfile
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from unittest.mock import patch

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from families import RESIDUES, labelled_families, random_protein, relatives
from signpair.align.engines import usual_engine
from signpair.align.hits import NO_HIT, Allowed
from signpair.align.scores import score_pairs, self_scores
from signpair.align.scoring import MATRICES, MAX_GAP_COST, Scoring
from signpair.align.search import ENGINES, best_hits
from signpair.align.seeds import candidates
from signpair.data.proteins import Proteins
from signpair.errors import InputError

gap_costs = st.integers(1, 3) | st.integers(1, MAX_GAP_COST)
scorings = st.builds(Scoring, st.sampled_from(MATRICES), gap_costs, gap_costs)
needs_diamond = pytest.mark.skipif(not shutil.which("diamond"), reason="DIAMOND is not installed")
engines = pytest.mark.parametrize("engine", ["seeds", pytest.param("diamond", marks=needs_diamond)])
SMALL = ENGINES["seeds"].small


def exact(queries, reference, scoring):
    return score_pairs(queries, reference, scoring, usual_engine())


def mutant(random, protein, share):
    changed = random.random(len(protein)) < share
    return "".join(np.where(changed, random.choice(RESIDUES, len(protein)), list(protein)))


def assert_same(first, second):
    np.testing.assert_array_equal(np.array(first), np.array(second))


@pytest.fixture(scope="module")
def reference():
    return Proteins.of(labelled_families(classes=12, families=5, members=12, length=120)[0])


@pytest.fixture(scope="module")
def families():
    """Pieces of ten proteins, of every length and closeness."""
    random = np.random.default_rng(0)
    pieces = [piece for _ in range(10) for piece in relatives(random, 70, 200)]
    return Proteins.of(random.permutation(pieces).tolist())


@pytest.fixture(scope="module")
def queries(reference):
    return reference.take(range(10))


@given(st.integers(0, 2**32), scorings, st.integers(1, 100), st.integers(1, 110))
def test_a_small_reference_gives_a_plain_ranking_of_all_pairs(seed, scoring, count, hits):
    random = np.random.default_rng(seed)
    family = relatives(random, count + 3, 200)
    queries, reference = Proteins.of(family[:3]), Proteins.of(family[3:])
    columns, groups = random.random(count) < 0.8, random.integers(-1, 3, count + 3)
    allowed = Allowed(columns, (groups[:3], groups[3:]))
    found = best_hits(queries, reference, scoring, hits, allowed=allowed)
    for row, scores in enumerate(exact(queries, reference, scoring)):
        open_to = columns & ((groups[3:] != groups[row]) | (groups[row] < 0))
        best = sorted(np.flatnonzero(open_to), key=lambda column: -scores[column])[:hits]
        rows = [(column, scores[column], scores[column]) for column in best]
        rows += [(-1, 0, NO_HIT)] * (hits - len(best))
        assert_same([table[row] for table in found], np.transpose(rows))


@given(st.integers(0, 2**32), scorings)
def test_scores_are_exact_and_a_copy_is_found_under_any_scoring(seed, scoring):
    reference = Proteins.of(relatives(np.random.default_rng(seed), SMALL + 20, 300))
    queries = reference.take(range(3))
    found = best_hits(queries, reference, scoring, len(reference))
    for row, scores in enumerate(exact(queries, reference, scoring)):
        listed = found.columns[row] >= 0
        assert_same(found.scores[row, listed], scores[found.columns[row, listed]])
        assert row in found.columns[row]


@given(st.integers(0, 2**32), st.integers(1, 60), st.floats(0.5, 1))
def test_masking_equals_leaving_out_whether_many_or_few_are_left(families, seed, hits, share):
    random = np.random.default_rng(seed)
    rows, species = random.choice(len(families), 3), random.integers(-1, 8, len(families))
    allowed = Allowed(random.random(len(families)) < share, (species[rows], species))
    masked = best_hits(families.take(rows), families, Scoring(), hits, allowed=allowed)
    for number, row in enumerate(rows):
        kept = np.flatnonzero(allowed.of(number, np.arange(len(families))))
        alone = best_hits(families.take([row]), families.take(kept), Scoring(), hits)
        columns = np.where(alone.columns < 0, -1, kept[alone.columns])
        assert_same([columns, *alone[1:]], [table[[number]] for table in masked])


@settings(max_examples=15)
@given(st.integers(0, 2**32), st.integers(1, 3), st.integers(13, 17), st.integers(200, 2000))
def test_hits_depend_on_no_other_query_batch_block_or_thread(families, seed, threads, bits, batch):
    random = np.random.default_rng(seed)
    whole = best_hits(families.take(range(30)), families, Scoring(), 12)
    rows = random.integers(0, 30, 8)
    with (
        patch.object(candidates, "BLOCK_PLACES", 2**bits),
        patch.dict(ENGINES, seeds=replace(ENGINES["seeds"], batch=batch)),
    ):
        found = best_hits(families.take(rows), families, Scoring(), 12, threads=threads)
    assert_same(found, [table[rows] for table in whole])


@engines
def test_progress_rises_to_one(engine, queries, reference):
    shares = []
    with patch.dict(ENGINES, {engine: replace(ENGINES[engine], batch=600)}):
        best_hits(queries, reference, Scoring(), 5, engine=engine, threads=2, report=shares.append)
    assert shares == sorted(shares)
    assert 0 < shares[0] < 0.5
    assert shares[-1] == pytest.approx(1)


@engines
def test_the_nearest_of_5000_near_copies_are_kept(engine):
    random = np.random.default_rng(0)
    query = random_protein(random, 400)
    # The nearest come last, so the order of the columns cannot save them.
    family = Proteins.of([mutant(random, query, share) for share in np.linspace(0.1, 0, 5000)])
    found = best_hits(Proteins.of([query]), family, Scoring(), 200, engine=engine)
    best = np.sort(exact(Proteins.of([query]), family, Scoring())[0])[::-1]
    assert np.sort(found.scores[0])[::-1][:20].tolist() == best[:20].tolist()
    assert found.scores.min() >= best[300]  # priorities are adjusted for composition


@pytest.mark.parametrize(
    "query",
    ["WCHYW", "MKRISTTITT", "Q" * 300, "GPP" * 100, "KE" * 40 + "MWCHYFDNAL", "X" * 40 + "WCHWCHY"],
    ids=["shorter than a seed", "peptide", "one letter", "collagen", "mostly simple", "mostly X"],
)
def test_short_and_simple_proteins_find_their_copy_and_their_relative(query, reference):
    relative = "MDL" + query[:-1] + "SVEDA"
    extended = Proteins.of([*reference.sequences, relative, query])
    found = best_hits(Proteins.of([query]), extended, Scoring(), 10)
    assert found.columns[0, 0] in (len(reference), len(reference) + 1)
    assert {len(reference), len(reference) + 1} <= set(found.columns[0])


def test_a_giant_of_repeated_domains_finds_its_first_and_last_pieces(reference):
    random = np.random.default_rng(0)
    domain = random_protein(random, 100)
    titin = "".join(mutant(random, domain, 0.6) for _ in range(355))
    extended = Proteins.of([*reference.sequences, titin[-300:], titin[:8000]])
    found = best_hits(Proteins.of([titin]), extended, Scoring(), 2)
    assert found.columns.tolist() == [[len(reference) + 1, len(reference)]]
    pieces = extended.take(found.columns[0])
    assert_same(found.scores[0], self_scores(pieces, Scoring()))


def test_distant_relatives_are_found_among_many_strangers():
    random = np.random.default_rng(0)
    queries = [random_protein(random, 250) for _ in range(20)]
    distant = [mutant(random, query, 0.62) for query in queries]
    gapped = [protein[:80] + protein[85:170] + "GSGSG" + protein[170:] for protein in distant]
    reference = Proteins.of([random_protein(random, 250) for _ in range(2000)] + gapped)
    found = best_hits(Proteins.of(queries), reference, Scoring(), 1)
    assert found.columns.ravel().tolist() == list(range(2000, 2020))


@engines
def test_masks_apply_before_the_best_are_taken(engine, queries, reference):
    species = np.arange(len(reference)) % 4
    allowed = Allowed(np.arange(len(reference)) % 5 > 0, (species[: len(queries)], species))
    masked = best_hits(queries, reference, Scoring(), 3, engine=engine, allowed=allowed)
    deep = best_hits(queries, reference, Scoring(), 15, engine=engine)
    assert allowed.counts(len(queries), len(reference)).min() > SMALL
    assert (masked.columns % 5 > 0).all()
    assert (masked.columns >= 0).all()
    assert (species[masked.columns] != species[: len(queries), None]).all()
    assert_same(deep.cut(3, allowed), masked)
    assert_same(deep.cut(3), [table[:, :3] for table in deep])

    kept = np.flatnonzero(allowed.of(0, np.arange(len(reference))))
    alone = best_hits(queries.take([0]), reference.take(kept), Scoring(), 3, engine=engine)
    assert_same([kept[alone.columns], *alone[1:]], [table[:1] for table in masked])


@engines
def test_a_row_depends_on_no_other_query_and_no_thread(engine, queries, reference):
    own = Allowed(groups=(np.arange(len(queries)), np.arange(len(reference))))
    whole = best_hits(queries, reference, Scoring(), 20, engine=engine, allowed=own, threads=2)
    fresh = Proteins.of(reference.sequences)  # so that the threads race to prepare it

    def search(rows):
        some = queries.take(rows)
        return best_hits(some, fresh, Scoring(), 20, engine=engine, allowed=own.take(rows))

    batches = [np.array([7]), np.arange(len(queries))[::-1]]
    with ThreadPoolExecutor(2) as pool:
        for rows, found in zip(batches, pool.map(search, batches), strict=True):
            assert_same(found, [table[rows] for table in whole])


@engines
def test_odd_proteins_get_exact_scores(engine, reference):
    ordinary = random_protein(np.random.default_rng(0), 150)
    odd = ["ACGT" * 30, "", "W", "X" * 80, "BZ" * 20, ordinary, ordinary * 30]
    proteins = Proteins.of(odd + reference.sequences)
    scoring = Scoring("PAM30", 1, 1)
    found = best_hits(Proteins.of(odd), proteins, scoring, 9, engine=engine)
    assert set(found.columns[1]) == {-1}
    assert {5, 6} <= set(found.columns[5])
    for row, place in np.argwhere((found.columns >= 0) & (found.columns != 1)):
        pair = proteins.take([row]), proteins.take([found.columns[row, place]])
        assert found.scores[row, place] == exact(*pair, scoring)[0, 0]


@engines
def test_nothing_to_find_gives_padding(engine, queries):
    nothing, like_dna = Proteins.of([]), Proteins.of(["GATTACA" * 9])
    assert best_hits(nothing, queries, Scoring(), 2, engine=engine).columns.shape == (0, 2)
    assert (best_hits(queries, nothing, Scoring(), 2, engine=engine).columns == -1).all()
    barred = Allowed(np.zeros(1, bool))
    found = best_hits(like_dna, like_dna, Scoring(), 1, engine=engine, allowed=barred)
    assert np.ravel(found).tolist() == [-1, 0, NO_HIT]


@needs_diamond
def test_diamond_finds_what_the_seeds_do_and_cleans_up(queries, reference, tmp_path, monkeypatch):
    (folder := tmp_path / "with a space").mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(folder))
    reference = Proteins.of(reference.sequences)
    seeds = best_hits(queries, reference, Scoring(), 12)
    for _ in range(2):
        found = best_hits(queries, reference, Scoring(), 12, engine="diamond")
        assert [path.name for path in folder.glob("*/*")] == ["reference.dmnd"]
    assert_same(np.sort(found[:2]), np.sort(seeds[:2]))
    del reference
    gc.collect()
    assert not list(folder.iterdir())


def test_a_missing_or_failing_diamond_is_explained(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))
    proteins = Proteins.of(["MKV"])
    with pytest.raises(InputError, match="diamond-aligner"):
        best_hits(proteins, proteins, Scoring(), 1, engine="diamond")
    (tmp_path / "diamond").write_text("#!/bin/sh\necho No space left >&2\nexit 3\n")
    (tmp_path / "diamond").chmod(0o755)
    with pytest.raises(InputError, match="status 3: No space left"):
        best_hits(proteins, proteins, Scoring(), 1, engine="diamond")


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"engine": "diamnod"}, "Did you mean 'diamond'"),
        ({"hits": 0}, "at least 1"),
        ({"scoring": Scoring(local=False)}, "local"),
        ({"allowed": Allowed(np.array([0]))}, "1 booleans"),
        ({"allowed": Allowed(groups=(np.arange(2), np.arange(1)))}, "each of 1 queries"),
    ],
)
def test_bad_settings_are_refused(change, message):
    proteins = Proteins.of(["MKV"])
    with pytest.raises(ValueError, match=message):
        best_hits(proteins, proteins, **{"scoring": Scoring(), "hits": 1, **change})

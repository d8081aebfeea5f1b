import weakref
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from importlib.util import find_spec

import numpy as np
import pytest
from Bio.Align import PairwiseAligner, substitution_matrices
from Bio.Seq import Seq
from Bio.SeqRecord import SeqRecord
from hypothesis import given
from hypothesis import strategies as st

from families import random_protein
from signpair import smith_waterman
from signpair.align.engines import ENGINES, choose_engine
from signpair.align.scores import score_pairs, self_scores
from signpair.align.scoring import MATRICES, MAX_GAP_COST, Scoring
from signpair.bundle import ROOT
from signpair.data.proteins import Proteins
from signpair.data.residues import ALPHABET
from signpair.inputs.log import InputLog
from signpair.inputs.sequences.fasta import read_fasta

engines = pytest.mark.parametrize("engine", [e for e in ENGINES if e == "lanes" or find_spec(e)])
proteins = st.lists(st.text(ALPHABET, min_size=1, max_size=90), min_size=1, max_size=4)
gap_costs = st.integers(1, 12) | st.just(MAX_GAP_COST)


def biopython(queries, targets, matrix="BLOSUM62", gap_open=11, gap_extend=1, mode="local"):
    aligner = PairwiseAligner(
        mode=mode,
        substitution_matrix=substitution_matrices.load(matrix),
        open_gap_score=-gap_open - gap_extend,
        extend_gap_score=-gap_extend,
    )
    return [[aligner.score(query, target) for target in targets] for query in queries]


@engines
@given(proteins, proteins, st.sampled_from(MATRICES), gap_costs, gap_costs)
def test_scores_equal_biopythons(engine, queries, targets, matrix, gap_open, gap_extend):
    queries = [*queries, targets[0][::2] + queries[0], targets[0][:20] + targets[0][23:]]
    scoring = {"matrix": matrix, "gap_open": gap_open, "gap_extend": gap_extend}
    scores = smith_waterman(queries, targets, engine=engine, **scoring)
    assert scores.tolist() == biopython(queries, targets, **scoring)


def needleman_wunsch(queries, targets, *costs):
    scoring = Scoring(*costs, local=False)
    aligner = choose_engine("pyopal", scoring)(targets, scoring)  # which must give way to parasail
    return [aligner.scores(query, 0, len(targets)).tolist() for query in queries]


@given(proteins, proteins, st.sampled_from(MATRICES), gap_costs, gap_costs)
def test_global_scores_equal_biopythons(queries, targets, matrix, gap_open, gap_extend):
    queries, scoring = [*queries, targets[0][:20] + targets[0][23:]], (matrix, gap_open, gap_extend)
    expected = biopython(queries, targets, *scoring, mode="global")
    assert needleman_wunsch(queries, targets, *scoring) == expected


@pytest.mark.parametrize("scoring", [("BLOSUM62", 11, 1), ("PAM30", 63, 63), ("PAM30", 5, 20)])
def test_global_scores_are_exact_past_16_bits_on_either_side(scoring):
    random = np.random.default_rng(0)
    short = ["W", "W" * 2979, "D" * 2100, *(random_protein(random, n) for n in (519, 521, 1640))]
    giant = [random_protein(random, 33_000)]
    for pair in [(short, short), (giant, short[::3]), (short[::3], giant)]:
        assert needleman_wunsch(*pair, *scoring) == biopython(*pair, *scoring, "global")


@engines
def test_real_proteins_equal_biopythons(engine):
    yeast = read_fasta(ROOT / "resources/yeast/proteins.fasta.gz", InputLog())
    by_id = dict(zip(yeast.ids, yeast.sequences, strict=True))
    sample = [by_id["YOR101W"], by_id["YNL098C"], *yeast.sequences[::400]]
    scores = smith_waterman(sample, engine=engine, threads=2)
    assert scores[0, 1] == 875  # RAS1 against RAS2
    assert scores.tolist() == biopython(sample, sample)


@engines
@pytest.mark.parametrize("length", [11, 12, 23, 24, 2978, 2979, 5957, 5958, 6000])
def test_scores_are_exact_past_8_and_16_bits(engine, length):
    assert smith_waterman(["W" * length], engine=engine).item() == 11 * length


@engines
def test_a_very_long_protein_with_a_gapped_match(engine):
    giant = random_protein(np.random.default_rng(0), 35_000)
    piece = giant[30_000:30_400] + giant[30_410:30_900]
    assert smith_waterman([giant], [piece], engine=engine).tolist() == biopython([giant], [piece])


def test_normalised_scores_agree_between_square_and_block_and_hold_no_nan():
    sequences = ["MKWVTFISLL", "MKWVTF", "XXXX", "GHHEAEPCDY"]
    square = smith_waterman(sequences, normalize=True)
    raw = smith_waterman(sequences)
    assert square[0, 1] == pytest.approx(raw[0, 1] / np.sqrt(raw[0, 0] * raw[1, 1]))
    assert square.diagonal().tolist() == [1, 1, 0, 1]
    np.testing.assert_array_equal(
        smith_waterman(sequences[1:], sequences, normalize=True), square[1:]
    )


def test_a_mapping_gives_its_values_and_not_its_keys():
    named = {"RECA": "MKWVTFISLL", "DNAK": "GHHEAEPCDY"}
    sequences = list(named.values())
    assert smith_waterman(named).tolist() == biopython(sequences, sequences)
    assert smith_waterman(["MKWV"], named).tolist() == biopython(["MKWV"], sequences)


@engines
@given(proteins, proteins, st.sampled_from(MATRICES))
def test_sets_of_proteins_score_as_in_biopython(engine, queries, targets, matrix):
    reference = Proteins.of(targets)
    for name in "BLOSUM62", matrix:
        scores = score_pairs(Proteins.of(queries), reference, Scoring(name), engine)
        assert scores.tolist() == biopython(queries, targets, name)
    own = self_scores(reference, Scoring(matrix), engine)
    assert own.tolist() == np.diagonal(biopython(targets, targets, matrix)).tolist()


def test_sequences_are_cleaned_as_in_files():
    forms = ["MKCV", "mk-uv*", Seq("MKCV"), SeqRecord(Seq("MKCV")), b"MKCV"]
    assert set(smith_waterman(forms, matrix="blosum62").ravel()) == {23}


@pytest.mark.parametrize(
    ("sequences", "options", "message"),
    [
        ("MKV", {}, "single sequence"),
        ([], {}, "is empty"),
        (["MKV", ""], {}, r"sequences\[1\] has no residues"),
        (["MKV", None], {}, r"sequences\[1\] is None"),
        ({"RECA": "MK?"}, {}, r"sequences\['RECA'\]"),
        (["MK?"], {}, "not an amino acid"),
        (["MKV"], {"matrix": "BLOSUM63"}, "Did you mean"),
        (["MKV"], {"gap_open": -11}, "whole number from 1"),
        (["MKV"], {"engine": "parasale"}, "'parasail'"),
    ],
)
def test_bad_calls_are_explained(sequences, options, message):
    with pytest.raises((TypeError, ValueError), match=message):
        smith_waterman(sequences, **options)


@pytest.mark.parametrize("matrix", MATRICES)
@pytest.mark.parametrize("mode", ["local", "global"])
def test_self_scores_of_ambiguous_letters_and_repeats(matrix, mode):
    random = np.random.default_rng(0)
    letters = [random.choice(list(ALPHABET + "BZXX"), 3) for _ in range(150)]
    sequences = ["".join(random.choice(few, 25)) for few in letters]
    expected = [biopython([s], [s], matrix, 1, 1, mode)[0][0] for s in sequences]
    own = self_scores(Proteins.of(sequences), Scoring(matrix, 1, 1, mode == "local"))
    assert own.tolist() == expected


@engines
def test_threads_share_a_reference_which_is_freed_after(engine):
    random = np.random.default_rng(0)
    sequences = [random_protein(random, n) for n in range(20, 120)]
    reference = Proteins.of(sequences)
    batches = [reference.take(range(first, first + 10)) for first in range(0, 100, 10)]
    score = partial(score_pairs, reference=reference, scoring=Scoring(), engine=engine)
    with ThreadPoolExecutor(4) as pool:
        assert np.vstack(list(pool.map(score, batches))).tolist() == biopython(sequences, sequences)
    residues = weakref.ref(reference.residues)
    del reference, score
    assert residues() is None

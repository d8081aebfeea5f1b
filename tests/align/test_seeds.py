"""The seeded search's kernels against plain Python. test_lanes.py runs them at other widths too."""

from collections import defaultdict
from unittest.mock import patch

import numpy as np
from Bio.Align import substitution_matrices
from hypothesis import Phase, given, settings
from hypothesis import strategies as st

from families import relatives
from signpair.align.hits import Allowed
from signpair.align.ncbi_constants import BACKGROUND
from signpair.align.seeds import bands, candidates, index, windows
from signpair.align.seeds.profile import Profile
from signpair.align.seeds.text import CLASSES, SPACING, Text
from signpair.data.proteins import Proteins

MARGIN = 1000  # blanks round a protein, further than any band or window reaches


def profile_of(protein):
    return Profile.of(Text.of(Proteins.of([protein]), np.arange(1)))


def seed_at(protein, position, shape):
    word, evidence = [], 0
    for offset in shape:
        letter = protein[position + offset] if 0 <= position + offset < len(protein) else "X"
        if not (letters := next((each for each in index.EVIDENCE if letter in each), None)):
            return None
        word.append(list(index.EVIDENCE).index(letters) + 1)
        if (evidence := evidence + index.EVIDENCE[letters]) >= index.ENOUGH:
            number = int("".join(f"{code:x}" for code in word).ljust(6, "0"), 16)
            return number * index.SCRAMBLE % 2**32 >> 32 - index.BITS
    return None


def positions_by_seed(protein, shape):
    positions = defaultdict(list)
    for position in range(-max(shape), len(protein)):
        positions[seed_at(protein, position, shape)].append(position)
    positions.pop(None, None)
    return positions


def cell_scores(profile, target):
    """Return the score of each pair of residues, with a margin of zeros on every side."""
    codes = [next((n for n, each in enumerate(CLASSES, 1) if a in each), 0) for a in target]
    return np.pad(profile[SPACING:, codes], MARGIN)


def best_window(query, target):
    """Return the score and diagonal of the best window round a shared seed, if any passes."""
    profile = profile_of(query)
    biased, brief = profile.biased[SPACING:], profile.table.reshape(-1, 16)[profile.rows // 16]
    masked = "".join("X" if flag else letter for letter, flag in zip(query, biased, strict=False))
    cells, passing = cell_scores(brief, target), []
    window = MARGIN - windows.BEFORE + np.arange(windows.WINDOW)
    for shape in index.SHAPES:
        in_target = positions_by_seed(target, shape)
        for seed, positions in positions_by_seed(masked, shape).items():
            for i, j in ((i, j) for i in positions for j in in_target[seed]):
                sums = np.append(0, cells[i + window, j + window].cumsum()).tolist()[
                    :: windows.STEP
                ]
                score = min((sums - np.minimum.accumulate(sums)).max(), 255)
                if score >= windows.THRESHOLD:
                    passing.append((score, -abs(j - i), j - i))
    return max(passing)[::2] if passing else None


def band_score(query, target, diagonal, band):
    cells, offsets = cell_scores(profile_of(query).full, target), np.arange(band)
    distances = abs(offsets - offsets[:, None])
    gaps = np.where(distances, bands.GAP_OPEN + bands.GAP_EXTEND * distances, 0)
    sums, best = np.zeros(band, int), 0
    for first in range(0, len(query), bands.ROWS):
        rows = MARGIN + first + np.arange(bands.ROWS)[:, None]
        sums = sums + cells[rows, rows + diagonal + offsets - band // 2].sum(axis=0)
        best = max(best, sums.max())
        sums = np.maximum((sums - gaps).max(axis=1), max(best - 128, 0))
    return best


def priority_of(query, target):
    if not (window := best_window(query, target)):
        return None
    score = band_score(query, target, window[1], bands.NARROW)
    if score >= bands.PROMISING:
        score = band_score(query, target, window[1], bands.WIDE)
    score -= sum(round(candidates.LENGTH_COST * np.log2(len(side))) for side in (query, target))
    return score if score >= candidates.LEAST_PRIORITY else None


@settings(max_examples=5, phases=[Phase.generate])
@given(st.integers(0, 2**32), st.integers(1, 80), st.sampled_from([500, 2**22]))
def test_the_kernels_rank_each_pair_as_plain_python_does(seed, hits, block):
    family = relatives(np.random.default_rng(seed), 75, 400)
    queries, reference = family[:2] + family[-1:], family[2:]
    with patch.object(candidates, "BLOCK_PLACES", block):
        found = candidates.seeded_candidates(
            Proteins.of(queries), Proteins.of(reference), hits, Allowed(), 2, lambda _: None
        )
    assert any(found)
    for query, proposed in zip(queries, found, strict=True):
        if proposed:
            priorities = {n: priority_of(query, target) for n, target in enumerate(reference)}
            passing = {n: priority for n, priority in priorities.items() if priority is not None}
            best = sorted(passing, key=lambda n: -passing[n])[:hits]
            assert dict(zip(*proposed, strict=True)) == {n: passing[n] for n in best}


def test_the_kernels_treat_every_lane_alike():
    """Each seed of the query occurs in more places than one round of vectors holds."""
    query = "MSTNPKPQRKTKRNTNRRPQDVKFPGGGQIVGGVYLLPRRGPRLGVRATRKTSERSQPRGWCEHYD"
    reference = ["ACDEFGHIKL"[: n % 11] + query[n % 7 :] for n in range(77)]
    expected = [priority_of(query, target) for target in reference] * 10
    (found,) = candidates.seeded_candidates(
        Proteins.of([query]), Proteins.of(reference * 10), 800, Allowed(), 1, lambda _: None
    )
    assert dict(zip(*found, strict=True)) == dict(enumerate(expected))


def test_the_profile_is_blosum62_less_the_gain_from_composition():
    protein, blosum = "MKVLAWGICHDEFNPQRSTY" * 2 + "Q" * 50, substitution_matrices.load("BLOSUM62")

    def mean_score(letter, others):
        weights = [BACKGROUND[other] for other in others]
        return np.average([blosum[letter][other] for other in others], weights=weights)

    profile, places = profile_of(protein), slice(SPACING, SPACING + len(protein))
    full, rows, biased = profile.full[places], profile.rows[places], profile.biased[places]
    brief_errors = np.zeros(len(protein))
    for code, letters in enumerate(CLASSES, start=1):
        scores = np.array([mean_score(letter, letters) for letter in protein])
        usual = sum(share * mean_score(letter, letters) for letter, share in BACKGROUND.items())
        gains = np.convolve(scores - usual / sum(BACKGROUND.values()), np.ones(41) / 41, "same")
        np.testing.assert_allclose(full[:, code], scores - 0.75 * gains, atol=0.52)
        members = np.isin(list(protein), list(letters))
        brief_errors += members * (
            profile.table[rows + code] - np.floor(scores + 0.5) + 0.75 * gains
        )
    assert abs(brief_errors.cumsum()).max() < 1.5  # the brief form's rounding does not add up
    assert not biased[:20].any()
    assert biased[50:80].all()

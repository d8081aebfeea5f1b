"""Smith-Waterman scores of sequences in memory."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import numpy as np
from numpy.typing import NDArray

from signpair.align.blocks import BAND, fill_band, longest_first
from signpair.align.engines import choose_engine, fastest_engine
from signpair.align.packing import read_only
from signpair.align.prepared import prepared
from signpair.align.scoring import Aligner, Scoring, as_proteins
from signpair.align.traceback import pair_score
from signpair.arrays import Bytes, Floats, Ints
from signpair.data.proteins import Proteins
from signpair.data.residues import ALPHABET, clean_sequence
from signpair.errors import InputError
from signpair.jit import compiled

CELLS_PER_TASK = 2**32  # a thread cannot be interrupted, so it gets under a second at a time


def smith_waterman(
    sequences: Iterable[Any],
    references: Iterable[Any] | None = None,
    *,
    normalize: bool = False,
    matrix: str = "BLOSUM62",
    gap_open: int = 11,
    gap_extend: int = 1,
    engine: str = "auto",
    threads: int = 1,
) -> NDArray[Any]:
    """Exact local alignment scores: a row for each sequence, a column for each reference.

    Parameters
    ----------
    sequences, references
        Proteins as strings, or as Biopython's Seq or SeqRecord; of a mapping, its values. Without
        references, the sequences are scored against each other.
    normalize
        Divide each score by the roots of both self-scores, and return floats.
    matrix, gap_open, gap_extend
        As in BLAST: a gap of k residues costs ``gap_open + k * gap_extend``.
    engine
        "lanes", "parasail" or "pyopal", which give the same scores; "auto" takes the fastest.
    threads
        How many queries are aligned at once.

    Examples
    --------
    >>> smith_waterman(["HEAGAWGHEE", "PAWHEAE"]).tolist()
    [[62, 17], [17, 44]]
    """
    scoring = Scoring(matrix, gap_open, gap_extend)
    kind = _engine(engine, scoring)
    queries = Proteins.of(_cleaned(sequences, "sequences"))
    if references is None:
        scores = _all_against_all(queries, kind, scoring, threads)
        return normalized(scores, scores.diagonal(), scores.diagonal()) if normalize else scores
    targets = Proteins.of(_cleaned(references, "references"))
    batch = int(CELLS_PER_TASK / len(targets.residues) / queries.lengths.mean())
    scores = score_rows(queries, kind(targets, scoring), len(targets), threads, batch=batch)
    if not normalize:
        return scores
    return normalized(scores, *(self_scores(side, scoring, engine) for side in (queries, targets)))


def score_pairs(
    queries: Proteins, reference: Proteins, scoring: Scoring, engine: str = "auto"
) -> Ints:
    """Exact scores, (n_queries, n_reference). "auto" is the fastest engine."""
    aligner = prepared(reference, _engine(engine, scoring), scoring)
    return aligner.rows(queries, 0, len(reference))


def score_rows(
    queries: Sequence[str] | Proteins, aligner: Aligner, width: int, threads: int, batch: int = 1
) -> Ints:
    """Scores against the aligner's first `width` targets, up to `batch` queries to a task."""
    proteins = as_proteins(queries)
    scores = np.zeros((len(proteins), width), dtype=np.int32)
    size = max(1, min(batch, len(proteins) // max(threads, 1)))

    def fill(first: int) -> None:
        some = proteins.take(range(first, min(first + size, len(proteins))))
        scores[first : first + size] = aligner.rows(some, 0, width)

    _run(fill, range(0, len(proteins), size), threads)
    return scores


def self_scores(proteins: Proteins, scoring: Scoring, engine: str = "auto") -> Ints:
    """The score of each protein against itself, (n_proteins,). Few need to be aligned."""
    scores = _summed(read_only(proteins.residues), proteins.offsets, _own_scores(scoring))
    for position in np.flatnonzero(scores < 0).tolist():
        sequence = proteins.sequence(position)
        if scoring.local:
            scores[position] = pair_score(sequence, sequence, scoring)
        else:
            aligner = choose_engine(engine, scoring)([sequence], scoring)
            scores[position] = aligner.scores(sequence, 0, 1)[0]
    return scores


@compiled
def _summed(residues: Bytes, offsets: Ints, by_letter: Ints) -> Ints:
    """Sum the scores of each protein's letters. Any negative sum becomes -1."""
    sums = np.empty(len(offsets) - 1, np.int32)
    for protein in range(len(sums)):
        total = 0
        for letter in residues[offsets[protein] : offsets[protein + 1]]:
            total += by_letter[letter]
        sums[protein] = max(total, -1)
    return sums


def _own_scores(scoring: Scoring) -> Ints:
    """Each letter's score against itself, by ASCII code; far below zero if it is not sure to count.

    Where no letter scores below zero against itself, and no two score more than the mean of their
    own scores, no alignment of a protein to itself can beat the diagonal. X breaks the first rule.
    """
    table = np.array(scoring.table())
    own = table.diagonal()
    beaten = (2 * table > own + own[:, None]) & (own >= 0)
    by_code = np.zeros(256, np.int64)
    by_code[list(ALPHABET.encode())] = np.where((own < 0) | beaten.any(axis=1), -(2**31), own)
    return by_code


def normalized(scores: Ints, row_self: Ints, column_self: Ints) -> Floats:
    """A protein with no positive self-score, such as all X, is similar to nothing."""
    roots = np.sqrt(np.outer(row_self.astype(float), column_self))
    ratios: Floats = np.divide(scores, roots, out=roots, where=roots > 0)
    return ratios


def _engine(engine: str, scoring: Scoring) -> type[Aligner]:
    return choose_engine(fastest_engine(scoring) if engine == "auto" else engine, scoring)


def _all_against_all(
    proteins: Proteins, kind: type[Aligner], scoring: Scoring, threads: int
) -> Ints:
    order = longest_first(proteins.lengths)
    ranked = proteins.take(order)
    aligner, upper = kind(ranked, scoring), np.zeros((len(order), len(order)), np.int32)
    _run(
        lambda first: fill_band(upper, first, ranked, aligner), range(0, len(order), BAND), threads
    )
    ranks = np.argsort(order)
    scores: Ints = np.maximum(upper, upper.T)[np.ix_(ranks, ranks)]
    return scores


def _run(task: Callable[[int], object], firsts: range, threads: int) -> None:
    if threads == 1:  # in this thread, where Ctrl-C lands between any two calls of a kernel
        list(map(task, firsts))
        return
    with ThreadPoolExecutor(threads) as pool:
        list(pool.map(task, firsts))


def _cleaned(sequences: Iterable[Any], name: str) -> list[str]:
    if isinstance(sequences, str | bytes) or hasattr(sequences, "reverse_complement"):
        raise TypeError(f"{name} is a single sequence. Put it in a list.")
    items = sequences.items() if isinstance(sequences, Mapping) else enumerate(sequences)
    cleaned = [_residues(item, f"{name}[{key!r}]") for key, item in items]
    if not cleaned:
        raise InputError(f"{name} is empty. Give at least one protein.")
    return cleaned


def _residues(item: Any, place: str) -> str:
    sequence = getattr(item, "seq", item)
    if not hasattr(sequence, "upper"):  # str(None) would pass for a peptide
        raise TypeError(f"{place} is {item!r}. Give a string, a Seq or a SeqRecord.")
    try:
        residues, _ = clean_sequence(
            sequence.decode() if type(sequence) is bytes else str(sequence)
        )
    except InputError as error:
        raise InputError(f"{place}: {error}") from None
    if not residues:
        raise InputError(f"{place} has no residues. Leave it out.")
    return residues

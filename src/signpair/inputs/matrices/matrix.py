"""Joining a ready matrix to the proteins, and writing it in their order."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import combinations_with_replacement
from pathlib import Path
from typing import BinaryIO

import numpy as np

from signpair.arrays import Floats, write_header
from signpair.files import atomic_write
from signpair.inputs.downloads.locator import Locator
from signpair.inputs.ids.index import IdIndex
from signpair.inputs.log import InputLog
from signpair.inputs.matrices.formats import ReadyMatrix, open_matrix
from signpair.registry import Property
from signpair.settings import File

INTEGER, REAL = np.dtype("<i4"), np.dtype("<f4")
TILE = 512
SYMMETRY_TOLERANCE = 1e-5  # relative; above the rounding of float32 and of printed decimals


def match_columns(matrix: ReadyMatrix, ids: Sequence[str]) -> dict[str, int]:
    """The column of each protein that has one of its own."""
    index = IdIndex(matrix.column_ids)
    found = {name: column for name in ids if (column := index.find(name)) is not None}
    claims = Counter(found.values())
    return {n: c for n, c in found.items() if claims[c] == 1 or n == matrix.column_ids[c]}


def copy_matrix(
    scores: File,
    id_file: File | None,
    ids: Sequence[str],
    target: Path,
    locate: Locator,
    log: InputLog,
) -> list[Property]:
    """Check a ready matrix, write it as .npy in the order of `ids`, and say what it offers."""
    matrix = open_matrix(scores, id_file, locate)
    write_matrix(target, len(ids), _reordered_rows(matrix, ids))
    offers, unequal_pairs = _survey(target, len(ids))
    log.add(matrix.file, "read", "rows and columns of the matrix", len(ids))
    reason = "pairs whose two scores differ: the matrix is not symmetric, and is used as it is"
    log.add(matrix.file, "warning", reason, unequal_pairs)
    if _looks_like_distances(target):
        reason = "the diagonal is lower than the other scores: turn distances into similarities"
        log.add(matrix.file, "warning", reason)
    return offers


def write_matrix(target: Path, size: int, rows: Iterator[tuple[int, Floats]]) -> None:
    """From numbered rows in any order. Whole numbers are stored as int32, others as float32."""
    with atomic_write(target) as stream:
        _write_rows(stream, size, rows)


def _reordered_rows(matrix: ReadyMatrix, ids: Sequence[str]) -> Iterator[tuple[int, Floats]]:
    column_of = match_columns(matrix, ids)
    if missing := [name for name in ids if name not in column_of]:
        raise matrix.file.error(f"has no row for {missing[0]!r}. Add it, or remove the protein.")
    columns = np.array([column_of[name] for name in ids])
    positions = {matrix.column_ids[column]: position for position, column in enumerate(columns)}
    return ((positions[name], row[columns]) for name, row in matrix.rows() if name in positions)


def _write_rows(stream: BinaryIO, size: int, rows: Iterator[tuple[int, Floats]]) -> None:
    """The type is known only at the end. Both have four bytes, so rows can be recast in place."""
    start = write_header(stream, INTEGER, size)
    whole_rows = []
    for position, row in rows:
        offset = start + position * size * INTEGER.itemsize
        is_whole = np.all((row == np.rint(row)) & (np.abs(row) <= np.iinfo(INTEGER).max))
        if is_whole:
            whole_rows.append(offset)
        stream.seek(offset)
        stream.write(row.astype(INTEGER if is_whole else REAL).tobytes())
    if len(whole_rows) < size:
        write_header(stream, REAL, size)
        for offset in whole_rows:
            stream.seek(offset)  # which also flushes what is about to be read
            stream.write(np.fromfile(stream.name, INTEGER, size, offset=offset).astype(REAL).data)
    stream.flush()


def _looks_like_distances(path: Path) -> bool:
    corner = np.load(path, mmap_mode="r")[:TILE, :TILE]
    return bool(corner.diagonal().mean(dtype=float) < corner.mean(dtype=float))


def _survey(path: Path, size: int) -> tuple[list[Property], int]:
    """What the scores offer, and the number of pairs that differ across the diagonal."""
    has_negatives, has_positive_diagonal, unequal_pairs = False, True, 0
    bands = [slice(start, start + TILE) for start in range(0, size, TILE)]
    for rows, columns in combinations_with_replacement(bands, 2):
        scores = np.load(path, mmap_mode="r")  # mapped anew, to let go of read pages
        tile, mirror = scores[rows, columns].astype(float), scores[columns, rows].T.astype(float)
        has_negatives |= bool(min(tile.min(), mirror.min()) < 0)
        tolerance = SYMMETRY_TOLERANCE if scores.dtype == REAL else 0
        unequal = ~np.isclose(tile, mirror, rtol=tolerance)
        if rows == columns:
            has_positive_diagonal &= bool(tile.diagonal().min() > 0)
            unequal = np.triu(unequal)
        unequal_pairs += int(np.count_nonzero(unequal))
    offers: dict[Property, bool] = {
        "non_negative": not has_negatives,
        "self_scores": has_positive_diagonal,
    }
    return [name for name, offered in offers.items() if offered], unequal_pairs

"""This module matches a ready matrix to the proteins, and writes it in their order."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import combinations_with_replacement
from pathlib import Path
from typing import BinaryIO

import numpy as np

from signpair.arrays import Floats, write_header
from signpair.data.proteins import Proteins
from signpair.files import atomic_write
from signpair.inputs.downloads.locator import Locator
from signpair.inputs.ids.index import IdIndex
from signpair.inputs.ids.joining import check_overlap, log_spelling
from signpair.inputs.log import InputLog
from signpair.inputs.matrices.formats import ReadyMatrix, open_matrix
from signpair.registry import Property
from signpair.settings import File

INTEGER, REAL = np.dtype("<i4"), np.dtype("<f4")
TILE = 512
SYMMETRY_TOLERANCE = 1e-5  # This share exceeds the rounding of float32 and of printed decimals.


def match_columns(matrix: ReadyMatrix, ids: Sequence[str]) -> dict[str, int]:
    """Return the column of each protein that does not share it with another."""
    index = IdIndex(matrix.column_ids)
    columns = {name: column for name in ids if (column := index.find(name)) is not None}
    claims = Counter(columns.values())
    return {
        name: column
        for name, column in columns.items()
        if claims[column] == 1 or name == matrix.column_ids[column]
    }


def covered_proteins(matrix: ReadyMatrix, proteins: Proteins, log: InputLog) -> Proteins:
    """Return the proteins that the matrix has, and log those that only one side has."""
    file, column_of = matrix.file, match_columns(matrix, proteins.ids)
    check_overlap(file, matrix.column_ids, len(column_of), IdIndex(proteins.ids), log)
    for name, column in column_of.items():
        log_spelling(file, matrix.column_ids[column], name, log)
    lacking = [name for name in proteins.ids if name not in column_of]
    reason = "proteins that the matrix lacks are skipped in the whole dataset"
    log.add(file, "warning", reason, len(lacking), lacking)
    used = set(column_of.values())
    unused = [name for column, name in enumerate(matrix.column_ids) if column not in used]
    reason = "rows of the matrix that are not among the proteins"
    log.add(file, "skipped", reason, len(unused), unused)
    return proteins.take([n for n, name in enumerate(proteins.ids) if name in column_of])


def copy_matrix(
    scores: File,
    id_file: File | None,
    ids: Sequence[str],
    target: Path,
    locate: Locator,
    log: InputLog,
) -> list[Property]:
    """Check a ready matrix, write it as .npy in the order of `ids`, and return its properties."""
    matrix = open_matrix(scores, id_file, locate)
    write_matrix(target, len(ids), _reordered_rows(matrix, ids))
    properties, unequal_pairs = _survey(target, len(ids))
    log.add(matrix.file, "read", "rows and columns of the matrix", len(ids))
    reason = "pairs whose two scores differ: the matrix is not symmetric, and is used as it is"
    log.add(matrix.file, "warning", reason, unequal_pairs)
    if _looks_like_distances(target):
        reason = "the diagonal is lower than the other scores: turn distances into similarities"
        log.add(matrix.file, "warning", reason)
    return properties


def write_matrix(target: Path, size: int, rows: Iterator[tuple[int, Floats]]) -> None:
    """Write numbered rows, given in any order, as int32 if all are whole and else as float32."""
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
    """Write the rows, and recast the whole ones in place if a later row needs floats.

    The type is known only at the end. Both types have four bytes, so no row has to move.
    """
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
            stream.seek(offset)  # Seeking also flushes what is about to be read.
            stream.write(np.fromfile(stream.name, INTEGER, size, offset=offset).astype(REAL).data)
    stream.flush()


def _looks_like_distances(path: Path) -> bool:
    corner = np.load(path, mmap_mode="r")[:TILE, :TILE]
    return bool(corner.diagonal().mean(dtype=float) < corner.mean(dtype=float))


def _survey(path: Path, size: int) -> tuple[list[Property], int]:
    """Return the scores' properties, and the number of pairs that differ across the diagonal."""
    has_negatives, has_positive_diagonal, unequal_pairs = False, True, 0
    bands = [slice(start, start + TILE) for start in range(0, size, TILE)]
    for rows, columns in combinations_with_replacement(bands, 2):
        scores = np.load(path, mmap_mode="r")  # Mapping anew frees the pages that were read.
        tile, mirror = scores[rows, columns].astype(float), scores[columns, rows].T.astype(float)
        has_negatives |= bool(min(tile.min(), mirror.min()) < 0)
        tolerance = SYMMETRY_TOLERANCE if scores.dtype == REAL else 0
        unequal = ~np.isclose(tile, mirror, rtol=tolerance)
        if rows == columns:
            has_positive_diagonal &= bool(tile.diagonal().min() > 0)
            unequal = np.triu(unequal)
        unequal_pairs += int(np.count_nonzero(unequal))
    properties: dict[Property, bool] = {
        "non_negative": not has_negatives,
        "self_scores": has_positive_diagonal,
    }
    return [name for name, holds in properties.items() if holds], unequal_pairs

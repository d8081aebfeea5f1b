"""Names for the kinds of array, and helpers for those that are large or come from a file."""

from typing import Any, BinaryIO

import numpy as np
from numpy.lib import format as npy
from numpy.typing import NDArray

from signpair.errors import require

Floats = NDArray[np.floating[Any]]
Ints = NDArray[np.integer[Any]]
Bools = NDArray[np.bool_]
Bytes = NDArray[np.uint8]

STRIPE_CELLS = 2**22


def write_header(stream: BinaryIO, dtype: np.dtype[Any], size: int) -> int:
    """Start a square .npy file. Returns the offset of its first row."""
    stream.seek(0)
    header = {"descr": dtype.str, "fortran_order": False, "shape": (size, size)}
    npy.write_array_header_1_0(stream, header)
    return stream.tell()


def check_array(array: NDArray[Any], kinds: str, *shape: int) -> None:
    """Check an array from a file, since compiled loops check no bounds.

    `kinds` are numpy's letters for the types that it may have.
    """
    require(array.dtype.kind in kinds, f"an array holds {array.dtype}")
    require(array.shape == shape, f"an array has the shape {array.shape}, not {shape}")
    require(array.dtype.kind != "f" or np.isfinite(array).all(), "a number is not finite")


def stripes(rows: int, width: int) -> list[slice]:
    """Cut the rows into ranges of a few million cells each, so that memory stays flat."""
    height = max(1, STRIPE_CELLS // max(width, 1))
    return [slice(top, min(top + height, rows)) for top in range(0, rows, height)]


def distinct(numbers: Ints) -> Ints:
    """Return the distinct numbers in order. It sorts, which is much faster than np.unique."""
    ordered = np.sort(numbers)
    is_first = np.ones(len(ordered), bool)
    is_first[1:] = ordered[1:] != ordered[:-1]
    return ordered[is_first]


def unit_rows(values: Floats) -> Floats:
    """Scale each row to length 1, in place. A row of zeros stays as it is."""
    lengths = np.sqrt(squared_lengths(values))[:, None]
    values /= np.where(lengths > 0, lengths, 1)
    return values


def squared_lengths(values: Floats) -> Floats:
    lengths: Floats = np.einsum("ij,ij->i", values, values)
    return lengths

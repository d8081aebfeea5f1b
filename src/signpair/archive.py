"""Dataclasses as a zip of one JSON document and plain arrays: the model, and the work files.

Nothing is pickled, and the same value always gives the same bytes.
"""

import errno
import io
import json
import mmap
import os
import struct
import zipfile
from collections.abc import Mapping
from dataclasses import fields, is_dataclass
from functools import cache
from typing import Any, TypeVar

import numpy as np
from numpy.lib import format as npy
from numpy.typing import NDArray
from pydantic import ConfigDict, TypeAdapter
from scipy.sparse import csr_array

from signpair.errors import require
from signpair.files import StrPath, atomic_write

Value = TypeVar("Value")

DOCUMENT = "contents.json"
ARRAY, SPARSE = "$array", "$sparse"  # keys that stand for arrays in the document
MAPPED_BYTES = 2**20

_ENTRY_HEADER = struct.Struct("<26xHH")  # it ends in the lengths of the name and the extra fields
_ZIP64_FIELD, _PADDING_FIELD = 20, 0xD935  # the size of one extra field, and the id of another


def save(value: object, path: StrPath, document: str = DOCUMENT) -> None:
    arrays: dict[str, NDArray[Any]] = {}
    text = json.dumps(_encoded(value, arrays), indent=1, allow_nan=False)
    with atomic_write(path) as stream, zipfile.ZipFile(stream, "w") as archive:
        archive.writestr(_entry(document), text, zipfile.ZIP_DEFLATED)
        for name, array in arrays.items():
            with archive.open(_aligned(name, stream.tell()), "w", force_zip64=True) as entry:
                np.save(entry, np.ascontiguousarray(array), allow_pickle=False)


def load(kind: type[Value], path: StrPath) -> Value:
    with zipfile.ZipFile(path) as archive:
        return typed(kind, read_document(archive, DOCUMENT))


def load_optional(kind: type[Value], path: StrPath) -> Value | None:
    """Read a file that may hold None in place of a value."""
    with zipfile.ZipFile(path) as archive:
        plain = read_document(archive, DOCUMENT)
    return None if plain is None else typed(kind, plain)


def read_document(archive: zipfile.ZipFile, name: str) -> Any:
    """Read the document as plain containers, with the arrays in their places."""

    def decoded(mapping: dict[str, Any]) -> object:
        if ARRAY in mapping:
            return read_array(archive, mapping[ARRAY])
        return _sparse(*mapping[SPARSE]) if SPARSE in mapping else mapping

    return json.loads(archive.read(name), object_hook=decoded)


def read_array(archive: zipfile.ZipFile, name: str) -> NDArray[Any]:
    """A large array is mapped, so that the system reads what is used and can drop it again."""
    entry = archive.getinfo(name)
    if entry.file_size < MAPPED_BYTES or entry.compress_type != zipfile.ZIP_STORED:
        return npy.read_array(io.BytesIO(archive.read(name)), allow_pickle=False)
    with archive.open(entry) as content:
        require(npy.read_magic(content) == (1, 0), "an array is of an unknown version")
        shape, by_column, dtype = npy.read_array_header_1_0(content)
        header = content.tell()
        while content.read(MAPPED_BYTES):  # which tests the checksum at the end
            pass
    assert archive.fp
    descriptor = archive.fp.fileno()
    lengths = _ENTRY_HEADER.unpack(os.pread(descriptor, _ENTRY_HEADER.size, entry.header_offset))
    start = entry.header_offset + _ENTRY_HEADER.size + sum(lengths)
    array = np.frombuffer(_mapped(descriptor, start + header, start + entry.file_size), dtype)
    return np.require(array.reshape(shape, order="F" if by_column else "C"), requirements="A")


def typed(kind: type[Value], plain: object) -> Value:
    """Convert plain containers to `kind`, and check the type of every field."""
    value: Value = _adapter(kind).validate_python([plain])[0]  # type: ignore[arg-type]
    return value


def fields_of(value: Any) -> dict[str, Any]:
    return {field.name: getattr(value, field.name) for field in fields(value)}


@cache
def _adapter(kind: Any) -> TypeAdapter[Any]:
    # Of a list, because pydantic takes no config for a bare dataclass.
    config = ConfigDict(arbitrary_types_allowed=True, allow_inf_nan=False)
    return TypeAdapter(list[kind], config=config)


def _mapped(descriptor: int, start: int, stop: int) -> memoryview:
    """Map only these bytes of a file, since `ulimit -v` counts all that is mapped."""
    offset = start - start % mmap.ALLOCATIONGRANULARITY
    try:
        mapped = mmap.mmap(descriptor, stop - offset, access=mmap.ACCESS_COPY, offset=offset)
    except OSError as error:
        if error.errno == errno.ENOMEM:  # The file is not at fault.
            raise MemoryError(f"cannot map {(stop - start) / 1e6:,.0f} MB") from error
        raise
    return memoryview(mapped)[start - offset :]


def _encoded(value: Any, arrays: dict[str, NDArray[Any]]) -> object:
    if isinstance(value, np.ndarray):
        arrays[name := f"arrays/{len(arrays)}.npy"] = value
        return {ARRAY: name}
    if isinstance(value, csr_array):
        return {SPARSE: _encoded([value.data, value.indices, value.indptr, value.shape], arrays)}
    if is_dataclass(value):
        value = fields_of(value)
    if isinstance(value, Mapping):
        return {key: _encoded(item, arrays) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_encoded(item, arrays) for item in value]
    return value.item() if isinstance(value, np.generic) else value


def _sparse(data: Any, indices: Any, starts: Any, shape: list[int]) -> csr_array:
    matrix = csr_array((data, indices, starts), shape=tuple(shape))
    matrix.check_format(full_check=True)
    return matrix


def _aligned(name: str, position: int) -> zipfile.ZipInfo:
    """Pad an entry so that its content starts at a multiple of 64 bytes, as mapping needs."""
    entry = _entry(name)
    padding = -(position + _ENTRY_HEADER.size + len(name) + _ZIP64_FIELD + 4) % 64
    entry.extra = struct.pack(f"<HH{padding}x", _PADDING_FIELD, padding)
    return entry


def _entry(name: str) -> zipfile.ZipInfo:
    entry = zipfile.ZipInfo(name)  # dated 1980, not now
    entry.external_attr = 0o644 << 16
    return entry

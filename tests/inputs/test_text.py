import bz2
import contextlib
import gzip
import io
import lzma
import os
import sys
import tarfile
import zipfile
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from signpair.errors import InputError
from signpair.inputs.text.file import InputFile
from signpair.inputs.text.lines import read_lines

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

TEXT = ">P1 protéine\nMKV\n"


def zipped(members):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def tarred():
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode="w:gz") as archive:
        archive.addfile(tarfile.TarInfo("a.fasta"))
    return buffer.getvalue()


def lines(path, limit=10**6):
    return [line for _, line in read_lines(InputFile(path, "given.txt", limit))]


PACKINGS = {
    "gzip": gzip.compress,
    "bzip2": bz2.compress,
    "xz": lzma.compress,
    "zstd": zstd.compress,
    "zstd in gzip": lambda data: gzip.compress(zstd.compress(data)),
    "gzip twice": lambda data: gzip.compress(gzip.compress(data)),
    "gzip in parts": lambda data: gzip.compress(data[:5]) + gzip.compress(data[5:]),
    "zip": lambda data: zipped({"d/": "", "d/a": data, "__MACOSX/d/._a": "x", ".DS_Store": "x"}),
    "gzip in zip": lambda data: zipped({"a.gz": gzip.compress(data)}),
    "zip in gzip": lambda data: gzip.compress(zipped({"a": data})),
}


@pytest.mark.parametrize("packing", PACKINGS)
def test_packing_is_known_by_content(write, packing):
    assert lines(write(PACKINGS[packing](TEXT.encode()))) == TEXT.splitlines()


@pytest.mark.parametrize("packing", PACKINGS)
def test_unpacking_stops_at_the_limit(write, packing):
    path = write(PACKINGS[packing](b"MKV\n" * 5000))
    assert len(lines(path, limit=20_000)) == 5000
    with pytest.raises(InputError, match=r"given.txt.*limits\.unpacked_gb"):
        lines(path, limit=19_999)


@pytest.mark.parametrize("packing", PACKINGS)
def test_a_cut_off_file_is_named_as_such(write, packing):
    with pytest.raises(InputError, match="cut off"):
        lines(write(PACKINGS[packing](TEXT.encode() * 50)[:-12]))


@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(
    "encoding",
    ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "utf-32-be", "latin-1"],
)
def test_encodings_and_line_endings(write, encoding, ending):
    assert lines(write(TEXT.replace("\n", ending).encode(encoding))) == TEXT.splitlines()


def test_latin_1_may_first_show_late(write):
    assert lines(write(b"a\n" * 20_000 + b"\xe9"))[-1] == "é"


def test_joined_files_may_differ_in_encoding(write):
    parts = [
        "é".encode("cp1252"),
        "β".encode("utf-8-sig"),
        "5\u2019…".encode("cp1252"),
        b"\x81\x1a",
    ]
    assert lines(write(b"a\n" * 20_000 + b"\n".join(parts)))[-4:] == [
        "é",
        "β",
        "5\u2019…",
        "\ufffd",
    ]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "utf-16-le", "utf-16-be"])
def test_a_character_may_straddle_the_end_of_the_head(write, encoding):
    for length in [*range(505, 510), *range(1015, 1022)]:
        text = [">P1", "M" * length + "\U0001f9ec"]
        assert lines(write("\n".join(text).encode(encoding))) == text


@given(text=st.text(st.characters(exclude_categories=["Cs", "Cc", "Cf"])))
def test_any_utf_8_reads_as_written(tmp_path_factory, text):
    path = tmp_path_factory.getbasetemp() / "any"
    path.write_bytes(f">{text}".encode())
    assert lines(path) == [f">{text}"]


def test_the_name_does_not_decide_the_packing(tmp_path):
    for name, content in {"a.gz": TEXT.encode(), "a.xz": gzip.compress(TEXT.encode())}.items():
        (tmp_path / name).write_bytes(content)
        assert lines(tmp_path / name) == TEXT.splitlines()


@pytest.mark.parametrize("packing", PACKINGS)
def test_a_pipe_reads_as_a_file(packing):
    reader, writer = os.pipe()
    os.write(writer, PACKINGS[packing](TEXT.encode("utf-16")))
    os.close(writer)
    assert lines(Path(f"/dev/fd/{reader}")) == TEXT.splitlines()
    os.close(reader)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"\n<!DOCTYPE html>\n<html>", "a web page"),
        (b"version https://git-lfs.github.com/spec/v1\n", "Git LFS"),
        (b"\xd0\xcf\x11\xe0\xa1", "old Office file"),
        (b"\x01\x02\x00\x00\x07", "binary"),
        (b">P1\nMKV\0LAE\n", "binary"),
        (tarred(), "tar archive"),
        (zipped({"a.fa": "", "b.fa": ""}), r"zip of 2 files \(a.fa, b.fa\)"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_other_formats_are_named(write, content, message):
    with pytest.raises(InputError, match=message):
        lines(write(content))


def test_a_folder_is_refused(tmp_path):
    with pytest.raises(InputError, match="cannot be read"):
        lines(tmp_path)


@given(packing=st.sampled_from(list(PACKINGS)), place=st.integers(0), byte=st.integers(0, 255))
def test_damage_raises_nothing_but_input_errors(tmp_path_factory, packing, place, byte):
    data = bytearray(PACKINGS[packing](TEXT.encode()))
    data[place % len(data)] = byte
    path = tmp_path_factory.getbasetemp() / "damaged"
    path.write_bytes(data)
    with contextlib.suppress(InputError):
        lines(path)

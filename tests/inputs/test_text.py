import bz2
import contextlib
import gzip
import io
import lzma
import tarfile
import zipfile

import pytest
from hypothesis import given
from hypothesis import strategies as st

from signpair.errors import InputError
from signpair.inputs.text import InputFile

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
    return [line for _, line in InputFile(path, "given.txt", limit).lines()]


PACKINGS = {
    "gzip": gzip.compress,
    "bzip2": bz2.compress,
    "xz": lzma.compress,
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
    "encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "latin-1"]
)
def test_encodings_and_line_endings(write, encoding, ending):
    assert lines(write(TEXT.replace("\n", ending).encode(encoding))) == TEXT.splitlines()


def test_latin_1_may_first_show_late(write):
    assert lines(write(b"a\n" * 20_000 + b"\xe9"))[-1] == "é"


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"\n<!DOCTYPE html>\n<html>", "a web page"),
        (b"version https://git-lfs.github.com/spec/v1\n", "Git LFS"),
        (b"\xd0\xcf\x11\xe0\xa1", "old Office file"),
        (b"\x01\x02\x00\x00\x07", "binary"),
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

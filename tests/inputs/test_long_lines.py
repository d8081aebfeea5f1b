"""A small packed file that holds a line of 5 GB is refused in little memory, by every reader."""

import gzip
import io
import subprocess
import sys
import tracemalloc
import zipfile
from pathlib import Path

import openpyxl
import pytest

from signpair.errors import InputError
from signpair.inputs.matrices.hits import hit_rows
from signpair.inputs.sequences import fasta_entries
from signpair.inputs.sequences.fasta import stream_fasta
from signpair.inputs.taxa.taxonomy import read_taxonomy
from signpair.inputs.text import lines
from signpair.inputs.text.file import InputFile
from signpair.inputs.text.lines import read_lines
from signpair.inputs.text.table import read_table

MODEL = Path(__file__).parents[1] / "prediction/format_1/model.signpair"
REFUSAL = r"long\.gz, line \d: is longer than 20,000,000 characters"


@pytest.fixture(scope="module")
def long(tmp_path_factory):
    path = tmp_path_factory.mktemp("long") / "long.gz"
    path.write_bytes(gzip.compress(b">P1\n") + gzip.compress(b"M" * 5_000_000) * 1000)
    return path


@pytest.fixture
def little_memory():
    tracemalloc.start()
    yield
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 2e8


@pytest.mark.usefixtures("little_memory")
@pytest.mark.parametrize("key", ["sequences", "ontology", "names", "splits", "taxa", "matrix"])
def test_each_file_of_a_dataset(read, long, key):
    given = {"sources": [{"name": "m", key: long}]} if key == "matrix" else {key: long}
    with pytest.raises(InputError, match=REFUSAL):
        read("P1\ta\nP2\tb\n", limit=10**11, **given)


@pytest.mark.usefixtures("little_memory")
def test_annotations_hits_and_a_taxonomy(read, long, write, log):
    with pytest.raises(InputError, match="is longer than"):
        read(long.read_bytes(), limit=10**11)
    with pytest.raises(InputError, match=REFUSAL):
        list(hit_rows(InputFile(long, long.name), ["P1"], None, log))
    nodes = write(gzip.compress(b"1" * 5_000_000) * 1000)
    with pytest.raises(InputError, match=REFUSAL):
        read_taxonomy(InputFile(nodes, long.name), log)


@pytest.mark.skipif(sys.platform != "linux", reason="needs a cap on memory")
def test_predict_under_a_cap_of_one_gigabyte(long):
    code = (
        "import os, resource, sys; resource.setrlimit(resource.RLIMIT_AS, (10**9, 10**9));"
        "os.environ['OPENBLAS_NUM_THREADS'] = '1'; from signpair.cli import main; sys.exit(main())"
    )
    command = [sys.executable, "-c", code, "predict", MODEL, long]
    result = subprocess.run(command, capture_output=True, text=True)
    assert (result.returncode, result.stdout) == (1, "")
    assert result.stderr.startswith(f"signpair: error: {long}, line 2: is longer than")


@pytest.mark.parametrize("ending", ["", "\n", "\r\n"])
@pytest.mark.parametrize("encoding", ["ascii", "utf-16"])
def test_the_limit_is_exact(write, monkeypatch, ending, encoding):
    monkeypatch.setattr(lines, "MAX_LINE", 9)
    file = InputFile(write(f"a\n{'M' * 9}{ending}".encode(encoding)), "given")
    assert list(read_lines(file)) == [(1, "a"), (2, "M" * 9)]
    write(f"a\n{'M' * 10}{ending}".encode(encoding))
    with pytest.raises(InputError, match="line 2: is longer than 9"):
        list(read_lines(file))


def test_a_record_of_endless_short_lines(write, log, monkeypatch):
    monkeypatch.setattr(fasta_entries, "MAX_LINE", 1000)
    with pytest.raises(InputError, match="line 3: P2 is far longer than any protein"):
        list(stream_fasta(write(">P1\nMKV\n>P2\n" + "MKV\n" * 400), log))


def test_a_workbooks_cell(write):
    book, saved, changed = openpyxl.Workbook(), io.BytesIO(), io.BytesIO()
    book.active.append(["P1", "label"])
    book.save(saved)
    with zipfile.ZipFile(saved) as old, zipfile.ZipFile(changed, "w", zipfile.ZIP_DEFLATED) as new:
        for name in old.namelist():
            new.writestr(name, old.read(name).replace(b">label<", b">%b<" % (b"a" * 21_000_000)))
    with pytest.raises(InputError, match="has a cell of over 20,000,000 characters"):
        read_table(InputFile(write(changed.getvalue()), "given"))

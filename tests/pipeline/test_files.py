import csv
import errno
import io

import pytest
from hypothesis import given
from hypothesis import strategies as st

from signpair import tsv
from signpair.files import atomic_write


def test_a_failed_write_keeps_the_old_file_and_leaves_no_scrap(tmp_path):
    def fill_the_disk():
        with atomic_write(tmp_path / "table") as stream:
            stream.write(b"half")
            raise OSError(errno.ENOSPC, "No space left on device")

    (tmp_path / "table").write_text("old")
    with pytest.raises(OSError, match="No space"):
        fill_the_disk()
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]


@given(st.lists(st.text('=+-@" aé,\t\n'), min_size=2, max_size=4))
def test_text_stays_in_its_cell_and_is_never_a_formula(texts):
    (cells,) = csv.reader(io.StringIO(tsv.line(texts)), delimiter="\t")
    assert not any(cell.lstrip().startswith(tuple("=+-@")) for cell in cells)
    assert [tsv.unguarded(cell).split() for cell in cells] == [text.split() for text in texts]


def test_the_scrap_of_a_killed_writer_is_cleared(tmp_path):
    (tmp_path / ".a[1].0123abcd.partial").write_text("half")
    (tmp_path / ".a1.0123abcd.partial").write_text("another file's")
    with atomic_write(tmp_path / "a[1]") as stream:
        stream.write(b"whole")
    assert sorted(path.read_text() for path in tmp_path.iterdir()) == ["another file's", "whole"]

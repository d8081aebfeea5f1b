"""A work file is whole and right, or it is not there."""

import os
import shutil
from pathlib import Path

import pytest

from signpair.errors import InputError
from signpair.files import atomic_folder, write_text
from signpair.jobs import checksums


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("input").write_text("old")


def write_two_files(meanwhile):
    expected = checksums.checksums([Path("input")])
    with atomic_folder("work/job") as output:
        write_text(output / "first", "1")
        meanwhile(output)
        write_text(output / "second", "2")
        checksums.require_unchanged(expected)


@pytest.mark.parametrize(
    ("meanwhile", "error"),
    [(shutil.rmtree, OSError), (lambda _: Path("input").write_text("new"), InputError)],
    ids=["taken for scrap", "input edited"],
)
def test_a_disturbed_job_leaves_nothing(meanwhile, error):
    with pytest.raises(error):
        write_two_files(meanwhile)
    assert list(Path("work").iterdir()) == []


def test_two_copies_of_a_job_both_succeed():
    write_two_files(lambda _: write_two_files(print))
    assert sorted(path.name for path in Path("work").glob("*/*")) == ["first", "second"]


def test_a_large_files_checksum_follows_an_edit_that_keeps_its_size_and_date(monkeypatch):
    monkeypatch.setattr(checksums, "LARGE", 0)
    path, status = Path("input"), Path("input").stat()
    before = checksums.checksum(path)
    while path.stat().st_ctime_ns == status.st_ctime_ns:  # the file system's clock is coarse
        path.write_text("new")
    os.utime(path, ns=(status.st_atime_ns, status.st_mtime_ns))
    assert checksums.checksum(path) != before

"""A job or a command that the machine stops says why, and where."""

import errno
import os
from pathlib import Path

import pytest

from signpair.commands import predict as commands
from signpair.errors import InputError
from signpair.files import atomic_write
from signpair.jobs.logs import logging_to

KEPT = Path(__file__).parents[1] / "prediction/format_1"
needs_a_full_disk = pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs /dev/full")


def told(work, log, capfd):
    with pytest.raises(SystemExit), logging_to(str(log)):
        work()
    return capfd.readouterr().err.strip()


def throw(error):
    raise error


@pytest.mark.parametrize(
    ("error", "message"),
    [
        (MemoryError(), "Error: out of memory. Allow more"),
        (TimeoutError(), "Error: TimeoutError."),
        (InputError(), "Error: InputError"),
        (OSError(errno.EDQUOT, "Quota exceeded"), "Error: log: your disk quota is used up"),
    ],
)
def test_no_error_of_a_job_is_empty(tmp_path, monkeypatch, capfd, error, message):
    monkeypatch.chdir(tmp_path)
    assert told(lambda: throw(error), "log", capfd).startswith(message)
    assert message in (tmp_path / "log").read_text()


def test_a_full_disk_is_named_with_the_file(tmp_path, capfd):
    def write():
        with atomic_write(tmp_path / "scores.npy"):
            throw(OSError(errno.ENOSPC, os.strerror(errno.ENOSPC)))

    assert f"{tmp_path}/scores.npy: the disk is full" in told(write, tmp_path / "log", capfd)


@needs_a_full_disk
def test_a_log_on_a_full_disk_gives_no_traceback(capfd):
    message = told(lambda: print("progress"), "/dev/full", capfd)
    assert message.startswith("Error: /dev/full: the disk is full")


@needs_a_full_disk
def test_predict_names_a_full_disk(run):
    code, _, message = run(
        "predict", KEPT / "model.signpair", KEPT / "queries.fasta", "-o", "/dev/full"
    )
    assert code == 1
    assert "signpair: error: /dev/full: the disk is full" in message


def test_a_command_says_that_memory_ran_out(run, monkeypatch):
    monkeypatch.setattr(commands, "load_model", lambda _: throw(MemoryError()))
    code, _, message = run("predict", "model", "queries")
    assert code == 1
    assert message.startswith("signpair: error: out of memory")

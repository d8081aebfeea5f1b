"""What a signal leaves behind."""

import os
import signal
import subprocess
import sys
import time

import psutil
import pytest

from signpair.stopping import SIGNALS, tidy_on_signals

# It says that it has started, and then searches for longer than any test waits.
SLOW_DIAMOND = """#!/bin/sh
[ "$1" = makedb ] && exit
echo $$ > "$STARTED.new" && mv "$STARTED.new" "$STARTED"
exec sleep 600
"""
IN_A_THREAD = """
from signpair.align.diamond import Database
from signpair.data.proteins import Proteins
from signpair.stopping import tidy_on_signals
from signpair.threads import map_in_order

proteins = Proteins.of(["MKV"])
with tidy_on_signals():
    list(map_in_order(lambda found: found.search(proteins, 1), [Database(proteins)], 1))
"""
IN_FORKS = """
import os, signal, tempfile, time
from signpair.stopping import tidy_on_signals
from signpair.threads import map_in_forks

with tidy_on_signals(), tempfile.TemporaryDirectory():
    for _ in map_in_forks(time.sleep, [0, 600, 600], 2):
        os.{}, signal.SIGTERM)
"""


@pytest.fixture
def stop_during_diamond(tmp_path):
    (program := tmp_path / "diamond").write_text(SLOW_DIAMOND)
    program.chmod(0o755)
    (scratch := tmp_path / "scratch").mkdir()
    started, path = tmp_path / "started", f"{tmp_path}{os.pathsep}{os.environ['PATH']}"
    environment = os.environ | {"PATH": path, "TMPDIR": str(scratch), "STARTED": str(started)}

    def stop(arguments, number):
        """Return the exit status, whether DIAMOND runs on, and the files that are left."""
        with subprocess.Popen([sys.executable, *arguments], env=environment, cwd=scratch) as run:
            while not started.exists():
                assert run.poll() is None
                time.sleep(0.02)
            run.send_signal(number)
        return run.returncode, psutil.pid_exists(int(started.read_text())), [*scratch.iterdir()]

    return stop


def test_the_command_ends_diamond_and_leaves_no_file(stop_during_diamond, reference):
    files = reference.folder / "model.signpair", reference.files["queries"]
    command = ["-c", "from signpair.cli import main; main()", "predict", *files]
    command += ["--engine", "diamond", "-o", "calls.tsv"]
    assert stop_during_diamond(command, signal.SIGTERM) == (-signal.SIGTERM, False, [])


def test_diamond_is_ended_from_any_thread(stop_during_diamond):
    assert stop_during_diamond(["-c", IN_A_THREAD], signal.SIGTERM) == (-signal.SIGTERM, False, [])


@pytest.mark.parametrize("call", ["kill(os.getpid()", "killpg(0"])
def test_forked_workers_end_quietly_with_their_parent(tmp_path, call):
    # The pipes close only once every worker has ended too.
    ended = subprocess.run(
        [sys.executable, "-c", IN_FORKS.format(call)],
        env=os.environ | {"TMPDIR": str(tmp_path)},
        capture_output=True,
        start_new_session=True,
        timeout=60,
    )
    assert (ended.returncode, ended.stderr, [*tmp_path.iterdir()]) == (-signal.SIGTERM, b"", [])


@pytest.mark.parametrize(("before", "is_taken"), [(signal.SIG_DFL, True), (signal.SIG_IGN, False)])
def test_a_hangup_is_taken_unless_nohup_ignores_it(before, is_taken):
    saved = signal.signal(signal.SIGHUP, before)
    handlers = list(map(signal.getsignal, SIGNALS))
    try:
        with tidy_on_signals():
            assert callable(signal.getsignal(signal.SIGHUP)) == is_taken
        assert list(map(signal.getsignal, SIGNALS)) == handlers
    finally:
        signal.signal(signal.SIGHUP, saved)

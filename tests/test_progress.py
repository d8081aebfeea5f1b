"""Progress, by a clock that the tests move."""

import io
import re
from itertools import count

import pytest

from signpair.progress import Progress, progress


class Terminal(io.StringIO):
    def isatty(self):
        return True


@pytest.fixture
def tick(monkeypatch):
    """Make so many seconds pass each time the clock is read."""

    def tick(seconds):
        clock = count(0, seconds)
        monkeypatch.setattr("signpair.progress.monotonic", lambda: next(clock))
        monkeypatch.setattr("tqdm.std.time", lambda: next(clock))

    return tick


def test_a_log_gets_a_line_now_and_then_with_the_time_left(tick, capsys):
    tick(10)
    assert list(progress(range(8), "Fitting", "members", 8)) == list(range(8))
    assert capsys.readouterr().err.splitlines() == [
        "Fitting: 38% of 8 members in 00:30, about 00:50 left",
        "Fitting: 75% of 8 members in 01:00, about 00:20 left",
    ]


def test_without_a_total_a_line_gives_the_count(tick, capsys):
    tick(10)
    list(progress(range(4), "Annotating", "proteins"))
    assert capsys.readouterr().err == "Annotating: 3 proteins in 00:30\n"


def test_a_run_of_days_does_not_fill_its_log(tick, capsys):
    tick(30)
    list(progress(range(10_000), "Annotating", "proteins", 10_000))
    assert 50 < len(capsys.readouterr().err.splitlines()) < 100


@pytest.mark.parametrize("stream", [io.StringIO, Terminal])
def test_a_short_run_prints_nothing(tick, monkeypatch, stream):
    tick(0.01)
    monkeypatch.setattr("sys.stderr", stderr := stream())
    list(progress(range(8), "Fitting", "members", 8))
    assert stderr.getvalue() == ""


@pytest.mark.parametrize(
    ("total", "shown"),
    [(8, r"8 members: +50%.* about \d+:\d+ left"), (None, "4 members in")],
)
def test_a_terminal_gets_a_bar_that_is_wiped_afterwards(tick, monkeypatch, total, shown):
    tick(10)
    monkeypatch.setattr("sys.stderr", stderr := Terminal())
    with Progress("Fitting", "members", total) as bar:
        bar.part(8)(0.5)
    *_, drawn, wiped, last = stderr.getvalue().split("\r")
    assert re.search(shown, drawn)
    assert wiped.strip() + last == ""


def test_predict_tells_of_a_batchs_search_and_then_of_its_results(
    tick, monkeypatch, run, reference, tmp_path
):
    tick(0)
    monkeypatch.setattr("signpair.progress.LOG_INTERVAL", 0)
    files = reference.folder / "model.signpair", reference.files["queries"]
    code, _, messages = run("predict", *files, "-o", tmp_path / "out")
    percents = [int(n) for n in re.findall(r"Annotating: (\d+)% of 40 proteins", messages)]
    assert code == 0
    assert percents == sorted(percents)
    assert percents[0] < 50 < 80 < percents[-1] <= 100
    assert len(percents) > 40  # more than the results alone could give


def test_the_library_is_quiet_in_a_short_run(tick, reference, capsys):
    tick(0.01)
    reference.model.predict(reference.queries)
    assert capsys.readouterr().err == ""

import pytest
from hypothesis import settings

from annotated import Study
from signpair.cli import main
from species import Reference
from swissprot import SwissProt

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("seeded")


@pytest.fixture
def run(capsys, monkeypatch):
    """Runs the `signpair` command, and gives its exit code, output and messages."""
    # Or the messages would depend on how long the first compilation takes.
    monkeypatch.setattr("signpair.progress.LOG_INTERVAL", float("inf"))

    def run(*arguments):
        try:
            code = main([str(argument) for argument in arguments])
        except SystemExit as stop:
            code = stop.code
        return code, *capsys.readouterr()

    return run


@pytest.fixture(scope="session")
def study(tmp_path_factory):
    return Study(tmp_path_factory.mktemp("study"))


@pytest.fixture(scope="session")
def reference(tmp_path_factory):
    return Reference(tmp_path_factory.mktemp("reference"))


@pytest.fixture(scope="session")
def swissprot(tmp_path_factory):
    return SwissProt(tmp_path_factory.mktemp("swissprot"))

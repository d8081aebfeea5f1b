"""`signpair train --config`, and `signpair.train(config=...)`."""

import gzip
import re
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest
import yaml

import signpair
from references import flat_entry, tar_gz
from signpair.config_yaml import BUNDLED
from signpair.errors import InputError
from signpair.training import dataset_config

TWO_DATASETS = """
datasets:
  - {name: first, sequences: a.fasta, annotations: a.tsv}
  - {name: second, sequences: b.fasta, annotations: b.tsv}
evaluation: {folds: 3, seed: 4}
"""


class Handler(SimpleHTTPRequestHandler):
    def log_request(self, *_):
        self.server.requests.append(self.path)


@pytest.fixture
def uniprot(reference, tmp_path, monkeypatch):
    """A loopback server stands in for the three addresses of the bundled config."""
    entries = (
        flat_entry(f"P{n:05}", [(t, "IEA") for t in reference.labels[p]], reference.taxa[p], s)
        for n, (p, s) in enumerate(reference.sequences.items())
    )
    flat = "".join(entries) + flat_entry("Q00001", [("GO:7777777", "IEA")])
    (served := tmp_path / "served").mkdir()
    (served / "uniprot_sprot.dat.gz").write_bytes(gzip.compress(flat.encode()))
    (served / "go-basic.obo").write_text(Path(reference.files["ontology"]).read_text())
    nodes = Path(reference.files["taxonomy"]).read_text()
    (served / "taxdump.tar.gz").write_bytes(tar_gz({"nodes.dmp": nodes}))
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Handler, directory=served)) as server:
        server.requests = []
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        local = f"http://127.0.0.1:{server.server_port}/"
        config = tmp_path / "swissprot.yaml"
        config.write_text(re.sub(r"https?://\S+/", local, BUNDLED["swissprot"].read_text()))
        monkeypatch.setitem(BUNDLED, "swissprot", config)
        yield server
        server.shutdown()


@pytest.fixture
def folder(tmp_path, monkeypatch):
    """The working folder has a config/config.yaml, as after `signpair init`."""
    monkeypatch.chdir(tmp_path)
    (tmp_path / "config").mkdir()
    (tmp_path / "config/config.yaml").write_text(TWO_DATASETS)
    return tmp_path


def test_swissprot_is_downloaded_once_and_all_its_evidence_counts(
    run, uniprot, reference, folder, monkeypatch
):
    monkeypatch.setenv("XDG_CACHE_HOME", str(folder / "cache"))
    code, out, err = run("train", "--config", "swissprot", "-o", "command")
    assert (code, out) == (0, ""), err
    account = err.partition("Fitting")[2]
    assert re.search(rf"read +{len(reference.sequences) + 1}  proteins", account)
    assert re.search(r"skipped +1  .*GO:7777777", account)

    kept = re.search("Downloads are kept in (.*)", err)[1]
    model = signpair.train(config="swissprot", downloads=kept, threads=2)
    model.save("function")
    assert Path("function").read_bytes() == Path("command").read_bytes()
    assert (len(uniprot.requests), Path(kept).is_relative_to(folder / "cache")) == (3, True)
    calls = model.predict({"query": reference.relative(3)}, calls_only=True)
    assert "GO:1000003" in set(calls.category)


def test_a_config_lies_over_the_folders_own_but_the_bundled_one_does_not(folder):
    Path("mine.json").write_text('{"evaluation": {"seed": 9}}')
    config = dataset_config("mine.json", "second")
    assert (config.evaluation.folds, config.evaluation.seed) == (3, 9)
    assert [dataset.sequences for dataset in config.datasets] == ["b.fasta"]
    assert dataset_config("swissprot", None).evaluation.seed == 0


@pytest.mark.parametrize(
    ("options", "code", "message"),
    [
        ("", 2, "give --config swissprot"),
        ("--sequences a", 2, "--sequences and --annotations"),
        ("--config swissprot --evidence all", 2, "--evidence does not go with --config"),
        ("--sequences a --annotations b --dataset c", 2, "--dataset goes only with --config"),
        ("--config swisprot", 1, "swisprot: no such file. Give a config file, or the word"),
        ("--config config/config.yaml", 1, "first and second. Choose one with --dataset"),
        ("--config config/config.yaml --dataset secnod", 1, "Did you mean 'second'"),
        ("--config config/config.yaml --dataset first", 1, "a.fasta: no such file"),
    ],
)
def test_a_wrong_choice_of_options_is_explained(run, folder, options, code, message):
    status, _, err = run("train", *options.split(), "-o", "model")
    assert (status, message in err) == (code, True), err


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "keys at top level"),
        (">P1\nMKV\n", "not valid YAML"),
        ("solver: {tol: 1}\nsolver: {}\n", "line 2: the key 'solver' is also on line 1"),
        (yaml.safe_dump({"serch": {}}), "Did you mean 'search'"),
    ],
)
def test_a_faulty_config_is_explained(folder, text, message):
    Path("mine.yaml").write_text(text)
    with pytest.raises(InputError, match=f"mine.yaml.*{message}"):
        signpair.train(config="mine.yaml")


def test_the_model_never_replaces_a_file_of_the_config(run, folder):
    Path("a.tsv").write_text("mine")
    for output in ("a.tsv", "config/config.yaml"):
        err = run("train", "--config", "config/config.yaml", "--dataset", "first", "-o", output)[2]
        assert "is an input and would be overwritten" in err


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({}, "or sequences and annotations"),
        ({"config": "mine.yaml", "evidence": "all"}, "`evidence` does not go with"),
        ({"config": "mine.yaml", "categories": ["a"]}, "`categories` does not go with"),
        ({"sequences": "a", "annotations": "b", "dataset": "c"}, "`dataset` goes only with"),
    ],
)
def test_python_takes_either_a_config_or_files(options, message):
    with pytest.raises(InputError, match=message):
        signpair.train(**options)

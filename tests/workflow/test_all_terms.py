"""`categories: all`, and the source `search`, as the workflow runs them."""

import gzip
import hashlib
import io
import re
import shutil
import subprocess
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pandas as pd
import pytest
import yaml

from project import ENVIRONMENT, Project
from references import flat_entry, tar_gz
from signpair import load_model
from species import VIBRIO


def configured(project, reference):
    files = dict(reference.files)
    queries = [files.pop("queries")]
    dataset = {"name": "toy", **files, "categories": "all", "queries": queries}
    project.config = {"datasets": [dataset | {"query_taxon": VIBRIO}]}
    project.dataset = project.config["datasets"][0]
    return project


@pytest.fixture(scope="module")
def done(tmp_path_factory, reference):
    project = configured(Project(tmp_path_factory.mktemp("all terms")), reference)
    project.config["evaluation"] = {"split": "species"}
    project.run()
    return project


def command_rows(project, queries, *options):
    command = ["signpair", "predict", "results/toy/model.signpair", queries, *options]
    out = subprocess.check_output(command, text=True, cwd=project.folder, env=ENVIRONMENT)
    return pd.read_csv(io.StringIO(out), sep="\t", dtype={"category": str})


def test_the_workflow_saves_the_model_that_train_gives(done, reference):
    saved = (done.folder / "results/toy/model.signpair").read_bytes()
    assert saved == (reference.folder / "model.signpair").read_bytes()
    assert "process 7" in (done.folder / "results/toy/report.html").read_text()
    assert done.run() == {}


def test_the_tables_measure_a_species_left_out(done):
    aspects = done.table("tables/aspects").set_index(["aspect", "method"]).fmax_weighted
    assert len(aspects) == 2 * 3
    assert (
        aspects["biological_process", "ensemble"] > 0.9 > aspects["biological_process", "frequency"]
    )
    (held,) = done.table("tables/inputs").query("reason == 'species held out'").examples
    assert {name.split("F")[0] for name in done.table("tables/held_out").protein} == {
        f"T{held[6:]}"
    }


def test_own_proteins_get_only_the_aspect_that_they_lack_and_queries_the_commands_rows(
    done, reference
):
    rows = done.table("predictions")
    own, queries = (rows[rows.protein.str.startswith("T666") == side] for side in (False, True))
    assert set(own.protein) == {p for p, terms in reference.labels.items() if len(terms) == 1}
    assert set(own.aspect) == {"biological_process"}
    (results,) = done.folder.glob("results/.work/toy/gather/*/unlabelled.jsonl")
    closest = pd.read_json(results, lines=True)
    assert (closest.best_hit.str["id"] != closest.protein).all()
    expected = command_rows(done, reference.files["queries"], "--taxon", str(VIBRIO))
    pd.testing.assert_frame_equal(queries.reset_index(drop=True), expected, check_dtype=False)


def test_another_split_and_more_queries_leave_the_model_alone(done, reference):
    before = done.table("predictions")
    text = "".join(f">N{n}\n{reference.relative(n % 40)}\n" for n in range(3))
    (done.folder / "more.fasta").write_text(text + ">long\n" + "MKWVHCDEAG" * 9000 + "\n")
    done.dataset["queries"] = [*done.dataset["queries"], *["more.fasta"] * 7]
    done.config["evaluation"] = {"split": "homology", "homology_threshold": 0.25}
    jobs = done.run()
    assert ("save_model" in jobs, jobs["predict"]) == (False, 1)
    after = done.table("predictions")
    pd.testing.assert_frame_equal(after[: len(before)], before, check_dtype=False)
    repeated = after[after.protein == "N0"]
    assert (repeated.groupby("category").probability.agg(["size", "nunique"]) == [7, 1]).all(
        axis=None
    )
    aspects = done.table("tables/aspects").set_index(["aspect", "method"])
    assert aspects.fmax_weighted["biological_process", "hit_share"] < 0.2


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"limits": {"reference": 100}}, "limits: {reference: 240}"),
        ({"limits": {"terms": 10}}, "limits: {terms: 49}"),
        ({"limits": {"queries": 10}}, "past the limit of 10"),
    ],
)
def test_a_limit_is_met_before_any_search(project, reference, change, message):
    configured(project, reference).config |= change
    assert message in project.fail()
    assert not list(project.folder.glob("results/.work/toy/search_sample"))


@pytest.mark.slow
@pytest.mark.parametrize(
    ("engine", "split"),
    [("scan", "species"), ("diamond", "random")],
)
def test_chosen_categories_with_the_search_and_composition(project, reference, engine, split):
    configured(project, reference).dataset |= {"categories": ["cytosol", "membrane"]}
    project.dataset["sources"] = ["search", "composition"]
    project.config["search"] = {"engine": engine, "hits": 10}
    project.config["evaluation"] = {"split": split, "repeats": 1, "folds": 2, "lambda_n": [1]}
    project.config |= {"features": ["cosine"], "methods": ["ensemble"]}
    project.run("tables", "results/toy/predictions.tsv", "results/toy/model.signpair")
    assert project.table("tables/roc").auc_mean.min() > 0.95
    expected = command_rows(project, reference.files["queries"], "--taxon", str(VIBRIO))
    pd.testing.assert_frame_equal(project.table("predictions"), expected)


@pytest.mark.slow
def test_the_swissprot_config_builds_a_model_from_a_local_server(
    project, reference, tmp_path, monkeypatch
):
    monkeypatch.setitem(ENVIRONMENT, "no_proxy", "127.0.0.1")
    entries = (
        flat_entry(f"P{n:05}", [(t, "IDA") for t in reference.labels[p]], reference.taxa[p], s)
        for n, (p, s) in enumerate(reference.sequences.items())
    )
    (served := tmp_path / "served").mkdir()
    (served / "uniprot_sprot.dat.gz").write_bytes(gzip.compress("".join(entries).encode()))
    shutil.copy(reference.files["ontology"], served / "go-basic.obo")
    nodes = Path(reference.files["taxonomy"]).read_text()
    (served / "taxdump.tar.gz").write_bytes(tar_gz({"nodes.dmp": nodes}))
    handler = partial(SimpleHTTPRequestHandler, directory=served)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        text = (project.folder / "config/swissprot.yaml").read_text()
        local = f"http://127.0.0.1:{server.server_port}/"
        project.config = yaml.safe_load(re.sub(r"https?://\S+/", local, text))
        output = project.start().communicate()[0]
        server.shutdown()
    assert "core-minutes" in output.partition("rule search_sample")[0], output
    checksum = hashlib.sha256((served / "go-basic.obo").read_bytes()).hexdigest()
    assert checksum in (project.folder / "results/swissprot/report.html").read_text()
    model = load_model(project.folder / "results/swissprot/model.signpair")
    calls = model.predict(reference.queries, calls_only=True, taxon=VIBRIO, ids="accession")
    assert calls.set_index(["protein", "category"]).best_hit["T666F3", "GO:1000003"][:3] == "P00"

"""The quick config, end to end, on real proteins."""

import io
import subprocess

import numpy as np
import pandas as pd
import pytest
import yaml
from scipy import stats

from project import ENVIRONMENT, Project
from signpair.digests import file_sha256
from signpair.inputs.log import InputLog
from signpair.inputs.sequences.fasta import read_fasta

KEYS = ["category", "source", "features", "method"]


@pytest.fixture(scope="module")
def quick(tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("quick"))
    project.config = yaml.safe_load((project.folder / "config/quick.yaml").read_text())
    proteins = read_fasta(project.folder / "resources/quick/proteins.fasta.gz", InputLog())
    project.sequences = dict(zip(proteins.ids, proteins.sequences, strict=True))
    random = np.random.default_rng(0)
    shuffled = ["".join(random.permutation(list(s))) for s in proteins.sequences[::10]]
    project.write_fasta("shuffled.fasta", [*shuffled, "XXXX"])
    project.config["datasets"][0]["queries"] = ["shuffled.fasta"]
    project.run()
    return project


def test_a_second_run_does_nothing(quick):
    assert quick.run() == {}


def test_only_the_given_dataset_ran(quick):
    assert [path.name for path in quick.folder.glob("results/[!.]*")] == ["quick"]


def test_the_matrix_is_square_and_exact(quick):
    scores = np.load(quick.folder / "results/quick/similarity/smith_waterman.npy")
    assert (quick.folder / "results/quick/similarity/ids.txt").read_text().split() == [
        *quick.sequences
    ]
    assert scores.dtype == np.int32
    np.testing.assert_array_equal(scores, scores.T)


def test_every_method_finds_the_signal_and_every_fit_converged(quick):
    summary = quick.table("tables/summary", "quick")
    assert len(summary) == 8
    assert summary.auc_mean.min() > 0.65
    for name in ("repeats", "roc_by_lambda", "model"):
        fits = quick.table(f"tables/{name}", "quick").query("method not in ('vote', 'best_hit')")
        assert fits.converged.all()
        assert fits.gap.max() <= 1e-3


def test_the_tables_follow_from_the_repeats(quick):
    aucs = quick.table("tables/repeats", "quick").groupby(KEYS).auc.apply(list)
    for row in quick.table("tables/roc", "quick").itertuples():
        values = aucs[row.category, row.source, row.features, row.method]
        assert (row.auc_mean, row.auc_sd) == pytest.approx(
            (np.mean(values), np.std(values, ddof=1))
        )
    tests = quick.table("tables/ttest", "quick")
    assert (tests.method == "sign_constrained").sum() == 4 * 2
    for row in tests.itertuples():
        ours = aucs[row.category, row.source, row.features, row.method]
        theirs = aucs[row.category, row.baseline_source, row.baseline_features, row.baseline]
        assert row.p == pytest.approx(np.nan_to_num(stats.ttest_rel(ours, theirs).pvalue, nan=1))
        assert row.p <= min(row.p_resampled, row.p_holm)


def test_shuffled_proteins_are_almost_never_called_and_every_query_is_listed(quick):
    rows = quick.table("predictions", "quick").query("protein.str.startswith('P')")
    assert len(rows) == 4 * 101
    assert rows[rows.call].protein.nunique() <= 2
    assert rows[rows.probability.isna()].note.tolist() == ["no known residue (all X)"] * 4


def test_the_command_repeats_the_workflows_predictions(quick, tmp_path):
    expected = quick.table("predictions", "quick").head(4 * 5)
    fasta = "".join(f">{name}\n{quick.sequences[name]}\n" for name in expected.protein.unique())
    command = ["signpair", "predict", quick.folder / "results/quick/model.signpair", "-"]
    output = subprocess.check_output(command, input=fasta, text=True, cwd=tmp_path, env=ENVIRONMENT)
    found = pd.read_csv(io.StringIO(output), sep="\t")
    pd.testing.assert_frame_equal(found, expected, check_dtype=False, check_exact=True)


def test_categories_given_by_name_reach_the_cafa_format_as_terms(quick):
    command = ["signpair", "predict", "results/quick/model.signpair", "-", "--format", "cafa"]
    fasta = f">query\n{next(iter(quick.sequences.values()))}\n"
    options = {"text": True, "cwd": quick.folder, "env": ENVIRONMENT}
    terms = subprocess.check_output(command, input=fasta, **options).split()[1::3]
    assert sorted(terms) == ["GO:0006412", "GO:0007049", "GO:0044281", "GO:0055085"]


def test_the_report_names_the_categories_and_the_inputs(quick):
    page = (quick.folder / "results/quick/report.html").read_text()
    assert "transmembrane transport" in page
    assert "evidence codes were EXP, HDA" in page
    assert file_sha256(quick.folder / "resources/quick/annotations.gaf.gz") in page
    assert list(quick.folder.glob("results/quick/figures/*"))

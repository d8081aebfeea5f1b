"""Small runs with known AUCs, written by the pipeline's own table code."""

import base64
import html
import json
import os
import re
import shutil
import zlib
from dataclasses import asdict, dataclass, field
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import expect, sync_playwright
from scipy.sparse import csr_array
from scipy.special import logit

from signpair.chosen.evaluate import held_out, tables
from signpair.chosen.evaluate.records import CURVE_POINTS
from signpair.chosen.report.page import write_report
from signpair.config import check_config
from signpair.data.labels import Group, Labels, Term
from signpair.data.ontology import Ontology
from signpair.data.proteins import Proteins
from signpair.evaluation import measures
from signpair.inputs.log import LogEntry
from signpair.methods import ENSEMBLE, METHODS, MethodKey
from signpair.model.results import Prediction, Reasons, Result
from signpair.report.run import Run
from signpair.tsv import write_table

FLAGS = ["--disable-gpu", "--disable-quic"]  # Playwright itself turns off background networking
TOL = 0.001
GRID = (0.1, 1.0, 10.0)
WOBBLE = np.array([-0.01, 0.01, 0, 0])  # between the splits, of the sign-constrained SVM alone
NETWORK_COLUMNS = ("annotations", "subset", "method", "categories", "share", "auc", "ece")
NETWORK_ROWS = [
    ("all", "with partners", "ensemble", 2, 0.75, 0.9, 0.01),
    ("all", "with partners", "without_networks", 2, 0.75, 0.8, 0.02),
    ("without IPI", "with partners", "ensemble", 2, 0.7, 0.85, 0.03),
    ("without IPI", "with partners", "without_networks", 2, 0.7, 0.8, 0.04),
]


@dataclass
class MadeUpRun:
    """Change the fields, then call `report`."""

    folder: Path
    names: dict = field(default_factory=lambda: {"01": "energy", "NA": "transport"})
    # For each method, its mean AUC in each category.
    aucs: dict = field(
        default_factory=lambda: {
            "conventional": (0.7, 0.7),
            "sign_constrained": (0.8, 0.705),
            "ensemble": (0.9, 0.8),
        }
    )
    sources: tuple = ("smith_waterman",)
    splits: int = 4
    split: str = "random"
    path: tuple = (-0.2, 0, -0.1)  # added to the AUC along the grid
    gap: float = 1e-4
    auc_with_hit: float = 0.95
    dataset: str = "demo"
    settings: dict = field(default_factory=dict)  # further keys of the dataset
    evaluation: dict = field(default_factory=dict)
    # For each labelled protein, the positions of its categories.
    known: dict = field(default_factory=lambda: {"T1": [0], "T2": [0, 1], "T3": []})
    held_out: dict = field(default_factory=lambda: {"T1": (0.9, 0.2), "T3": (0.01, 0.02)})
    calls: tuple = (4, 3, 10)  # in each category: held-out calls, right calls and positives
    descriptions: dict = field(default_factory=dict)
    checksums: dict = field(default_factory=dict)
    log: list = field(default_factory=list)
    config: dict = field(default_factory=dict)  # further sections of the config
    release: str = ""
    unlabelled: list = field(default_factory=list)
    queries: list = field(default_factory=list)

    def result(self, protein, probability, category=0, *, note=None, hits=(None, None), **more):
        """One row, called by the usual rule. `hits` are the best of all, and of the category."""
        term, homologue = self._labels().terms[category], more.get("homologue", bool(hits[0]))
        prediction = Prediction(term)
        if probability is not None:
            log_odds, evidence = float(logit(probability)), more.get("evidence", [])
            reasons = Reasons(-2, evidence, log_odds + 2 - sum(e.contribution for e in evidence))
            call = probability >= 0.7 and not note
            prediction = Prediction(
                term, probability, log_odds, call, "", homologue, hits[1], [], reasons
            )
        description = self.descriptions.get(protein, "")
        notes = (note,) if note else ()
        return Result(protein, description, [prediction], notes, homologue, hits[0])

    def report(self, **changes):
        """`changes` maps a table's name to values for its first row."""
        paths = {}
        for name, table in self._tables().items():
            for column, value in changes.get(name, {}).items():
                table.loc[table.index[0], column] = value
            paths[name] = self.folder / "tables" / f"{name}.tsv"
            write_table(table, paths[name])
        results = [self.folder / f"{name}.jsonl" for name in ("unlabelled", "queries")]
        for path, own in zip(results, (self.unlabelled, self.queries), strict=True):
            path.write_text("".join(json.dumps(asdict(result)) + "\n" for result in own))
        ids = [*self.known, *(result.protein for result in self.unlabelled)]
        proteins = Proteins.of([""] * len(ids), ids, (self.descriptions.get(i, "") for i in ids))
        log = [
            LogEntry(f"{self.dataset}.fasta", "skipped", "empty sequences", 3, ["P9"]),
            *self.log,
        ]
        run = Run(self._config(), proteins, self._labels(), paths, *results, self.checksums, log)
        write_report(run, self.folder)
        return Page((self.folder / "report.html").read_text(encoding="utf-8"))

    def _config(self):
        built_in = {
            "smith_waterman": "smith_waterman",
            "string": {"name": "string", "network": "n"},
        }
        sources = [built_in.get(name, {"name": name, "hits": "h"}) for name in self.sources]
        files = {"sequences": "a.fasta", "annotations": "a.gaf", "sources": sources}
        dataset = {"name": self.dataset, **files, **self.settings}
        evaluation = {"split": self.split, **self.evaluation}
        return check_config({"datasets": [dataset], "evaluation": evaluation, **self.config})

    def _labels(self):
        positive = np.zeros((len(self.known) + len(self.unlabelled), len(self.names)), bool)
        for protein, categories in enumerate(self.known.values()):
            positive[protein, categories] = True
        group = Group(np.arange(len(self.names)), np.arange(len(self.known)))
        terms = [Term(key, name) for key, name in self.names.items()]
        return Labels(terms, csr_array(positive), [group], Ontology({}, {}, {}, self.release))

    def _tables(self):
        chosen = pd.DataFrame(self._trials())
        svms = chosen[chosen["features"] == "log"]
        path = pd.concat(
            svms.assign(lambda_n=lambda_n, auc=svms["auc"] + step)
            for lambda_n, step in zip(GRID, self.path, strict=True)
        )
        across = chosen.assign(fmax=0.5, share_with_hit=self.auc_with_hit / 2)
        calibration = pd.DataFrame(self._calibration())
        keys = [ENSEMBLE, *(MethodKey(s, "log", "sign_constrained") for s in self.sources)]
        model = pd.DataFrame([{"category": c, **k._asdict()} for c in self.names for k in keys])
        tested = [
            (protein, key, number in self.known[protein], probability)
            for protein, probabilities in self.held_out.items()
            for number, (key, probability) in enumerate(
                zip(self.names, probabilities, strict=False)
            )
        ]
        return {
            "repeats": tables.repeats_table(chosen, TOL),
            "roc": tables.roc_table(chosen, self._labels(), TOL),
            "roc_by_lambda": tables.roc_by_lambda_table(path, TOL),
            "roc_curves": tables.curves_table(chosen),
            "ttest": tables.ttest_table(chosen, self._keys()),
            "summary": tables.summary_table(chosen, across),
            "calibration": tables.calibration_table(calibration),
            "reliability": tables.reliability_table(calibration),
            "model": model.assign(lambda_n=np.nan, gap=1e-7, converged=True),
            "networks": pd.DataFrame(NETWORK_ROWS, columns=NETWORK_COLUMNS),
            "held_out": pd.DataFrame(tested, columns=held_out.HEADER),
        }

    def _keys(self):
        return [
            MethodKey(source, "log" if METHODS[method].has_features else "none", method)
            for source in self.sources
            for method in self.aucs
            if method != "ensemble"
        ] + ([ENSEMBLE] if "ensemble" in self.aucs else [])

    def _trials(self):
        for number, category in enumerate(self.names):
            for key in self._keys():
                is_svm = key.features == "log"
                wobble = WOBBLE * (key.method == "sign_constrained")
                for repeat in range(self.splits):
                    yield {
                        "category": category,
                        **key._asdict(),
                        "repeat": repeat + 1,
                        "lambda_n": 1.0 if is_svm else np.nan,
                        "auc": self.aucs[key.method][number] + wobble[repeat],
                        **dict.fromkeys(tables.MEASURES, 0.4),
                        "auc_with_hit": self.auc_with_hit,
                        **dict.fromkeys(["gap", "inner_gap"], self.gap if is_svm else np.nan),
                        "test_to_train": 1.0,
                        "curve": np.sqrt(CURVE_POINTS),
                    }

    def _calibration(self):
        calls, right, positives = self.calls
        truth = np.repeat([True, False, True, False], [right, calls - right, positives - right, 99])
        probabilities = np.where(np.arange(len(truth)) < calls, 0.95, 0.05)
        bins = measures.reliability(truth, probabilities)
        errors = {"ece": 0.02, "brier": 0.05, "brier_prior": 0.08, "bins": bins}
        counts = {"calls": calls, "true_calls": right, "positives": positives}
        return [{"category": key, **errors, **counts} for key in self.names]


@dataclass
class Page:
    source: str

    def markup(self, id):
        """The inside of an element, or None. It must not hold another of its own kind."""
        found = re.search(rf'<(\w+) [^>]*id="{id}"[^>]*>(.*?)</\1>', self.source, re.DOTALL)
        return found and found[2]

    def text(self, id):
        return " ".join(html.unescape(re.sub("<[^>]+>", " ", self.markup(id))).split())

    def packed(self, name):
        """Return the lines of one of the browser's streams."""
        lines = zlib.decompress(base64.b64decode(self.markup(f"packed-{name}"))).splitlines()
        return [json.loads(line) for line in lines]

    def cells(self, id):
        """The markup of a table's data cells, by row."""
        rows = (
            re.findall("<td[^>]*>(.*?)</td>", row, re.DOTALL)
            for row in self.markup(id).split("<tr")
        )
        return [row for row in rows if row]


@pytest.fixture
def run(tmp_path):
    return MadeUpRun(tmp_path)


@pytest.fixture(scope="module")
def module_run(tmp_path_factory):
    """Makes a run whose report several tests share."""
    return lambda **fields: MadeUpRun(tmp_path_factory.mktemp("run"), **fields)


@pytest.fixture(scope="session")
def read_page():
    return lambda folder: Page((folder / "report.html").read_text(encoding="utf-8"))


@pytest.fixture(scope="module")
def browser():
    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    if not chromium:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("No chromium on PATH.")
    is_root = hasattr(os, "geteuid") and os.geteuid() == 0  # the sandbox cannot start as root
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(
            executable_path=chromium, args=FLAGS, chromium_sandbox=not is_root
        )
        yield browser
        browser.close()


@pytest.fixture(scope="session")
def cut_off():
    """List what a reader cannot see in full, unless a hint tells them to scroll to it."""
    script = """() => [...document.querySelectorAll("h1, p, li, dd, th, td, img, input, select")]
        .filter((part) => part.checkVisibility())
        .filter((part) => {
            const frame = part.closest(".scroll");
            const edge = (frame ?? document.documentElement).getBoundingClientRect().right;
            const before = frame?.previousElementSibling;
            const hasHint = before?.matches(".scroll-hint") && before.checkVisibility();
            return part.getBoundingClientRect().right > edge + 1 && !hasHint;
        })
        .map((part) => part.outerHTML.slice(0, 80))"""

    def cut_off(tab):
        tab.evaluate("document.querySelectorAll('details').forEach((part) => (part.open = true))")
        tab.evaluate("new Promise((done) => requestAnimationFrame(() => setTimeout(done)))")
        return tab.evaluate(script)

    return cut_off


@pytest.fixture
def visit(browser):
    """Opens a report, which may log no error and fetch nothing."""
    tab = browser.new_page(offline=True, permissions=["clipboard-read", "clipboard-write"])
    problems, requests = [], []
    tab.on("pageerror", lambda error: problems.append(error))
    tab.on("console", lambda message: problems.append(message.text))
    tab.on("request", lambda request: requests.append(request.url))

    def visit(run):
        tab.goto((run.folder / "report.html").as_uri())
        expect(tab.get_by_text("Unpacking the proteins")).to_have_count(0, timeout=60_000)
        return tab

    yield visit
    tab.close()
    assert problems == []
    assert all(re.match(r"data:|file:.*/report\.html", url) for url in requests)

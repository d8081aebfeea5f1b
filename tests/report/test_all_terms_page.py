"""The report of `categories: all`, on made-up calls whose counts can be checked by eye."""

import html
import random
import re
from dataclasses import dataclass, field, replace
from itertools import chain
from pathlib import Path
from unittest.mock import Mock

import numpy as np
import pandas as pd
import pytest
import yaml
from playwright.sync_api import expect
from pydantic import TypeAdapter
from scipy.sparse import csr_array
from scipy.special import logit

from signpair.all_terms.aspect import Aspect
from signpair.all_terms.evaluate import aspect_tables
from signpair.all_terms.evaluate.held_out_sample import Scored
from signpair.all_terms.model_table import COMBINER_HEADER
from signpair.all_terms.report import browser as all_terms_browser
from signpair.all_terms.report.page import write_report
from signpair.config import check_config
from signpair.data.labels import Group, Labels, Term
from signpair.data.notes import Note
from signpair.data.ontology import Ontology
from signpair.data.proteins import Proteins
from signpair.inputs.downloads.locator import Locator
from signpair.inputs.labels.evidence import EvidenceFilter
from signpair.inputs.log import InputLog, LogEntry
from signpair.jobs.predicting import write_predictions
from signpair.model.results import (
    COLUMNS,
    Evidence,
    Hit,
    Neighbour,
    Prediction,
    Reasons,
    Result,
    read_results,
)
from signpair.report import browser as packing
from signpair.report.packed_lines import PackedLines
from signpair.report.run import Run
from signpair.settings import Download
from signpair.tsv import write_rows

MARKUP = "</script><img src=x onerror=alert(1)>"
LABELLED = 100
# Each term's name, aspect and parents, and how many of the first labelled proteins have it.
TERMS = {
    "GO:1": ("catalytic activity", "molecular_function", [], 60),
    "GO:2": ("transferase activity", "molecular_function", ["GO:1"], 4),
    "GO:3": ("kinase activity", "molecular_function", ["GO:2"], 3),
    "GO:30": ("protein phosphorylation", "molecular_function", ["GO:3"], 2),
    "GO:31": ("sugar phosphorylation", "molecular_function", ["GO:3"], 1),
    "GO:4": ("cytoplasm", "cellular_component", [], 80),
    "GO:5": (MARKUP, "cellular_component", ["GO:4"], 2),
}
HIT = Hit("R0", f"CDC28 {MARKUP}", 3e-55, 0.42, 0.9, (1, 90), (1, 90), 100)
EVIDENCE = [
    Evidence(Neighbour(f"R{n}", "", 99, 1e-9), n != 1, contribution)
    for n, contribution in enumerate([2.0, -0.5, 0.25, 0.125, 0.005])
]


@dataclass
class Proteome:
    """Change the fields, then call `write`."""

    folder: Path
    terms: dict = field(default_factory=TERMS.copy)
    queries: list = field(default_factory=list)
    unlabelled: list = field(default_factory=list)
    settings: dict = field(default_factory=dict)
    split: str = "random"
    taxa: tuple = (4932,)
    untested: tuple = ()
    log: list = field(default_factory=list)
    labelled: dict = field(default_factory=dict)  # by aspect, if fewer than LABELLED

    def term(self, key):
        return Term(key, self.terms[key][0], key, self.terms[key][1])

    def result(self, protein, *keys, description="", hit=HIT, note=None):
        others = float(logit(0.9)) + 3 - sum(entry.contribution for entry in EVIDENCE)
        reasons = Reasons(-3, EVIDENCE, others, 0.75)
        calls = [
            Prediction(
                self.term(key), 0.9, float(logit(0.9)), True, "", bool(hit), hit, [], reasons
            )
            for key in keys
        ]
        notes = (note,) if note else ()
        return Result(protein, description, calls, notes, bool(hit), hit)

    def write(self):
        labels, adapter = self._labels(), TypeAdapter(Result)
        paths = [self.folder / f"{name}.jsonl" for name in ("unlabelled", "queries")]
        for path, results in zip(paths, (self.unlabelled, self.queries), strict=True):
            with path.open("wb") as stream:
                stream.writelines(adapter.dump_json(each) + b"\n" for each in results)
        ids = [f"R{n}" for n in range(LABELLED)] + [f"U{n}" for n in range(len(self.unlabelled))]
        proteins = Proteins.of([""] * len(ids), ids, [""] * len(ids))
        proteins = replace(proteins, taxa=np.resize(self.taxa, len(ids)))
        files = {"sequences": "a.fasta", "annotations": "a.gaf", "categories": "all"}
        dataset = {"name": "demo", **files, **self.settings}
        config = check_config({"datasets": [dataset], "evaluation": {"split": self.split}})
        write_report(
            Run(config, proteins, labels, self._tables(labels), *paths, {}, self.log), self.folder
        )
        return self.folder

    def _labels(self):
        names, aspects, parents, counts = zip(*self.terms.values(), strict=True)
        positive = np.arange(LABELLED + len(self.unlabelled))[:, None] < counts
        groups = [
            Group(
                np.flatnonzero(np.equal(aspects, aspect)),
                np.arange(self.labelled.get(aspect, LABELLED)),
            )
            for aspect in dict.fromkeys(aspects)
        ]
        parts = (dict(zip(self.terms, each, strict=True)) for each in (names, aspects, parents))
        return Labels([*map(self.term, self.terms)], csr_array(positive), groups, Ontology(*parts))

    def _tables(self, labels):
        aspects = [Aspect(labels, group) for group in labels.groups]
        scored = [self._scored(each) for each in aspects if each.name not in self.untested]
        tables = {
            name: (header, [row for each in scored for row in rows_of(each, 0.7)])
            for name, (header, rows_of) in aspect_tables.TABLES.items()
            if name != "held_out"
        }
        tables["model"] = COMBINER_HEADER, [(each.name, "best_vote", 0.5, 0) for each in aspects]
        tables["networks"] = (
            ("annotations", "aspect", "method", "fmax_weighted", "precision"),
            [
                ("all", "molecular_function", "without_networks", 0.5, 0.7),
                ("all", "molecular_function", "ensemble", 0.6, 0.8),
            ],
        )
        for name, (header, rows) in tables.items():
            write_rows(header, rows, self.folder / f"{name}.tsv")
        return {name: self.folder / f"{name}.tsv" for name in tables}

    def _scored(self, aspect):
        """The model gives the first two proteins the first one's terms, and no others any."""
        truth = aspect.positive(np.arange(10))
        model = np.zeros(truth.shape)
        model[:2] = 0.9 * truth[[0]].toarray()
        usual = np.tile(aspect.frequencies, (10, 1))
        scores = {"ensemble": model, "hit_share": model / 2, "frequency": usual}
        scores = {method: csr_array(each) for method, each in scores.items()}
        return Scored(aspect, [""] * 10, truth, np.ones(10, bool), scores)


def filled(run):
    run.queries = [
        run.result("Q0", "GO:1", "GO:4"),
        run.result(
            "sp|P0A7G6|RECA_ECOLI", "GO:30", "GO:4", description="Protein RecA OS=E GN=recA"
        ),
        run.result("Q2", "GO:31", hit=None, description="protéine"),
        run.result(MARKUP, "GO:5", description=MARKUP),
        run.result("Q4", note=Note("repeat", "GS")),
    ]
    run.unlabelled = [run.result(f"U{n}", "GO:4" if n else "GO:30") for n in range(10)]
    return run


@pytest.fixture
def proteome(tmp_path):
    return filled(Proteome(tmp_path))


@pytest.fixture(scope="module")
def written(tmp_path_factory):
    run = filled(Proteome(tmp_path_factory.mktemp("proteome")))
    run.write()
    return run


@pytest.fixture
def page(written, read_page):
    return read_page(written.folder)


def listed(tab):
    return tab.locator(".protein")


def test_broad_calls_do_not_count_in_the_headline(page):
    assert page.text("headline") == "60% of the queries got a specific call: 3 of 5"
    assert page.text("coverage-queries").endswith(
        "Molecular function 40% 20% 5 Cellular component 20% 40% 5"
    )
    assert "Molecular function 10% 0% 10 Cellular" in page.text("coverage-unlabelled")
    assert "1 had no significant hit. No call was allowed for 1 " in page.text("remarks-queries")


def test_the_share_with_a_hit_is_that_of_the_table_of_predictions(proteome, read_page):
    """U0's hit is labelled only in an aspect that was not predicted. U1's row is not a call."""
    results = [proteome.result(f"U{n}", "GO:4", hit=HIT if n < 3 else None) for n in range(4)]
    results[0].predictions[0].homologue = False
    results[1].predictions[0].call = False
    rows, copy = proteome.folder / "rows.tsv", proteome.folder / "copy.jsonl"
    model = Mock(labels=proteome._labels(), classifier=Mock(has_all_terms=True))
    write_predictions(results, model, rows, copy)
    table = pd.read_csv(rows, sep="\t", names=COLUMNS)
    assert table["homologue"].tolist() == [False, True, True, False]
    proteome.queries, proteome.unlabelled = [], list(read_results(copy))
    assert read_page(proteome.write()).text("with-hit").startswith("50% have a significant hit")


def test_trust_is_that_of_the_specific_calls(page):
    """Two proteins get four specific terms each. Seven are right, of the ten that there are."""
    model, _, frequency = page.cells("trust")[:3]
    assert model[1:] == ["88%", "70%"]
    assert frequency[1:] == ["no calls", "0%"]
    assert "these figures flatter a new genome" in page.text("split")


def test_the_overview_names_the_deepest_term_that_sums_calls_up(page, written):
    overview = page.text("found-queries")
    assert (
        "Proteins kinase activity 2 Calls that stop at a broad term: catalytic activity" in overview
    )
    assert "transferase" not in overview
    assert len([*written.folder.glob("figures/*.svg")]) == 4


def test_warnings_come_only_when_they_apply(proteome, page, read_page):
    assert page.markup("no-taxon")
    assert not page.markup("few-hits")
    assert not page.markup("input-warnings")
    proteome.queries += [proteome.result(f"N{n}", hit=None) for n in range(30)]
    proteome.settings = {"query_taxon": 562, "taxonomy": "nodes.dmp"}
    proteome.split, proteome.taxa = "species", (1, 2)
    proteome.log = [LogEntry("demo", "warning", f"over limits.unlabelled {MARKUP}", 7000)]
    changed = read_page(proteome.write())
    assert "Only 4 of 35 queries" in changed.text("few-hits")
    assert f"{MARKUP} (7,000)" in changed.text("input-warnings")
    assert not changed.markup("no-taxon")
    assert "flatter" not in changed.text("split")


def test_a_run_with_nothing_to_annotate_or_test(tmp_path, read_page, visit):
    run = Proteome(tmp_path, untested=("molecular_function", "cellular_component"))
    page = read_page(run.write())
    assert page.markup("no-queries")
    assert page.text("trust").count("Not tested") == 2
    assert not page.markup("proteins")
    assert any(tmp_path.glob("figures/*"))
    visit(run)


def test_a_run_without_calls(tmp_path, read_page, visit):
    run = Proteome(tmp_path, untested=("cellular_component",))
    run.queries = [run.result("Q0", hit=None)]
    page = read_page(run.write())
    assert page.text("headline").startswith("0% ")
    assert page.text("trust").count("Not tested") == 1
    entries = visit(run).locator(".entries")
    expect(entries).to_have_text("No calls in molecular function or cellular component.")


def test_where_no_label_is_rare_all_count(tmp_path, read_page, visit):
    run = Proteome(tmp_path, terms={"01": ("01", "", [], 50), "NA": ("NA", "", [], 30)})
    run.queries = [run.result("Q0", "NA"), run.result("Q1")]
    page = read_page(run.write())
    assert page.text("headline").startswith("50% ")
    assert "No term is that rare" in page.text("definitions")
    assert page.cells("trust")[0][1:] == ["100%", "20%"]
    tab = visit(run)
    tab.click("[data-term=NA]")
    expect(listed(tab)).to_have_text(["Q0"])


def test_methods_know_evidence_codes_and_unpinned_downloads(proteome, read_page, monkeypatch):
    """The entries come from the code that logs them, so that the two sides stay in step."""
    log, url = InputLog(), "https://example.org/a.dat"
    monkeypatch.setattr("signpair.inputs.downloads.download.download", lambda *_: Path("0f" * 32))
    file = Locator(proteome.folder).logging_to(log)(Download(url=url))
    evidence = EvidenceFilter(["IDA"])
    evidence.accepts("IDA")
    evidence.report(file, "GO annotations", log)
    proteome.log = log.entries
    proteome.settings = {"annotations": {"url": url}, "evidence": ["IDA"]}
    page = read_page(proteome.write())
    assert "evidence codes were IDA." in page.text("labels")
    assert page.text("checksums").endswith(f"{url} {'0f' * 32}")


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("P0A7G6, q0 nobody", ["RECA", "Q0"]),
        ("proteine", ["Q2"]),
        ("transferase", ["RECA", "Q2", "U0"]),  # an ancestor of their calls
        ("reca kinase", ["RECA"]),
        ("go:3", ["RECA", "Q2", "U0"]),
        ("GO:31", ["Q2"]),
        ("kinase cytoplasm", []),
    ],
)
def test_search(written, visit, text, expected):
    tab = visit(written)
    expect(tab.locator("#status")).to_have_text("1 to 10 of 15 proteins")
    tab.fill("#search", text)
    expect(listed(tab)).to_have_text([re.compile(name) for name in expected])


def test_the_overview_leads_to_its_proteins_and_filters_narrow_them(written, visit):
    tab = visit(written)
    tab.click("#next")
    expect(tab.locator("#status")).to_have_text("11 to 15 of 15 proteins")
    tab.check("#calls-only")
    expect(listed(tab)).to_have_count(4)
    tab.click("#found-queries [data-term='GO:3']")
    expect(tab.locator(".matches button")).to_have_text(
        ["protein phosphorylation", "sugar phosphorylation"]
    )
    tab.fill("#search", "U0")
    expect(tab.locator("#notice")).to_contain_text("The filters hide 1 matching protein.")


def test_a_terms_name_selects_that_term_and_not_the_names_that_contain_it(tmp_path, visit):
    terms = {
        "GO:6": ("membrane", "cellular_component", [], 4),
        "GO:7": ("outer membrane", "cellular_component", ["GO:6"], 2),
        "GO:8": ("membrane-bounded organelle", "cellular_component", [], 3),
        "GO:9": ("organelle lumen", "cellular_component", [], 1),
    }
    run = Proteome(tmp_path, terms=terms)
    run.queries = [run.result(f"Q{n}", f"GO:{n}") for n in (6, 7, 8)]
    run.queries.append(run.result("Q9", description="membrane protein"))
    run.write()
    tab = visit(run)
    notice = tab.locator("#notice")
    tab.fill("#search", " Membrane")
    expect(tab.locator(".protein b")).to_have_text(["Q6", "Q7"])
    expect(notice).to_contain_text("2 proteins have a call of membrane, or a term below it.")
    notice.get_by_text("2 near matches").click()
    expect(tab.locator(".protein b")).to_have_text(["Q8", "Q9"])
    expect(tab.locator("#status")).to_have_text("1 to 2 of 2 near matches")

    tab.fill("#search", "organelle lumen")
    expect(notice).to_contain_text("No protein here has a call of organelle lumen.")
    tab.select_option("#set", "labelled")
    expect(tab.locator(".protein b")).to_have_text(["R0"])
    tab.select_option("#set", "")
    tab.fill("#search", "lumen outer")
    expect(notice).to_have_text("No protein has “lumen outer” in its name or in one term.")


def test_back_returns_from_a_link_to_the_search_before_it(written, visit):
    tab = visit(written)
    tab.fill("#search", "phosphoryl")
    tab.locator("#notice").get_by_text("sugar phosphorylation").click()
    expect(listed(tab)).to_have_count(1)
    tab.click("#found-queries [data-term='GO:3']")
    expect(listed(tab)).to_have_count(2)
    for text, count in (("GO:31", 1), ("phosphoryl", 3)):
        tab.go_back()
        expect(tab.locator("#search")).to_have_value(text)
        expect(listed(tab)).to_have_count(count)
    tab.go_forward()
    expect(tab.locator("#search")).to_have_value("GO:31")


def test_a_row_says_which_aspects_were_predicted_and_which_are_labelled(
    proteome, visit, monkeypatch
):
    proteome.labelled = {"cellular_component": 80}
    proteome.unlabelled = [proteome.result("R90")]
    proteome.write()
    tab = visit(proteome)
    tab.fill("#search", "R90")
    expect(tab.locator(".remark")).to_have_text(
        [
            "No calls in cellular component.",
            "Labelled in molecular function, so not predicted there.",
        ]
    )
    tab.fill("#search", "R1")  # R10 to R19 only contain it.
    expect(listed(tab)).to_have_text(["R1"])
    expect(tab.locator(".term")).to_have_text(["protein phosphorylation", MARKUP])

    monkeypatch.setattr(all_terms_browser, "MOST_LABELLED", LABELLED - 1)
    proteome.write()
    visit(proteome).fill("#search", "R2")
    expect(tab.locator("#notice")).to_contain_text("labelled in every aspect are not listed")


def test_the_methods_section_says_what_ran(proteome, read_page):
    proteome.labelled = {"cellular_component": 80}
    page = read_page(proteome.write())
    assert page.text("labels").startswith(
        "100 of 110 proteins were labelled in at least one aspect:"
        " 100 in molecular function, 80 in cellular component."
    )
    assert re.search("split once .* about 20% were held out", page.text("protocol"))
    settings = yaml.safe_load(html.unescape(page.markup("settings")))
    assert settings.keys() == {"alignment", "datasets", "evaluation", "prediction", "search"}
    assert settings["evaluation"] == {"seed": 0, "split": "random", "test_fraction": 0.2}
    authors = re.findall(r"(\w+) [A-Z]{1,2}(?:,[^(]*| et al. )\(", page.text("citations"))
    assert authors == ["Smith", "Ashburner", "Radivojac", "Clark"]
    defined = set(re.findall("<dt>(.*?)</dt>", page.markup("glossary")))
    assert defined >= {"Composition", "E-value", "Log-odds", "Probability", "Significant hit"}

    proteome.settings = {"sources": ["search"]}
    page = read_page(proteome.write())
    assert "composition" not in (page.text("model") + page.text("glossary")).lower()


def test_with_queries_warnings_and_networks_nothing_is_cut_off(proteome, visit, cut_off):
    proteome.settings = {"sources": ["search", {"name": "string", "network": "links.txt"}]}
    proteome.queries += [proteome.result(f"N{n}", hit=None) for n in range(30)]
    proteome.log = [LogEntry("data/" + "long_name" * 9, "warning", "few ids are in common", 7)]
    proteome.write()
    tab = visit(proteome)
    tab.locator("button.term").first.click()
    for name in ("#few-hits", "#no-taxon", "#input-warnings", "#network-gains", ".reason"):
        expect(tab.locator(name)).to_be_visible()
    for media, width in (("screen", 390), ("print", 720)):
        tab.emulate_media(media=media)
        tab.set_viewport_size({"width": width, "height": 844})
        assert cut_off(tab) == []
        assert tab.evaluate("document.documentElement.scrollWidth") == width


def test_what_the_networks_add(proteome, read_page):
    proteome.settings = {"sources": ["search", {"name": "string", "network": "links.txt"}]}
    page = read_page(proteome.write())
    assert page.cells("network-gains")[0] == ["0.600", "0.500", "0.800", "0.700"]
    assert "All annotations Molecular function 0.600" in page.text("network-gains")


def test_a_reason_adds_up_and_text_stays_text_on_a_phone(written, visit):
    tab = visit(written)
    tab.set_viewport_size({"width": 360, "height": 700})
    tab.fill("#search", "GO:5")
    tab.get_by_role("button", name=MARKUP).click()
    numbers = ["+2.00", "-0.50", "+0.25", "+2.70", "+0.75", "-3.00", f"{logit(0.9):+.2f}"]
    expect(tab.locator(".reason td:last-child")).to_have_text(
        [number.replace("-", "\N{MINUS SIGN}") for number in numbers]
    )
    expect(tab.locator(".reason")).to_contain_text(f"R0 {HIT.name} (E = 3e-55, 42% identical")
    expect(listed(tab).first).to_have_text(f"{MARKUP} {MARKUP}")
    assert tab.evaluate("document.documentElement.scrollWidth") == 360
    tab.get_by_role("button", name=MARKUP).click()
    expect(tab.locator(".reason")).to_have_count(0)


def test_beyond_its_room_the_page_says_so_and_still_counts_all(
    proteome, read_page, visit, monkeypatch
):
    monkeypatch.setattr(PackedLines, "size", property(lambda lines: lines.count))
    monkeypatch.setattr(packing, "ROOM_FOR_RESULTS", len(TERMS) + 6)
    monkeypatch.setattr(packing, "ROOM_FOR_REASONS", 1)
    page = read_page(proteome.write())
    assert "the first 2 of the 15 proteins" in page.text("capped")
    assert "reasons of the first 1 " in page.text("capped-reasons")
    assert page.text("headline").endswith("3 of 5")
    tab = visit(proteome)
    tab.get_by_role("button", name="protein phosphorylation").click()
    expect(tab.locator(".reason")).to_contain_text("no room for the reason")
    tab.fill("#search", "Q2")
    expect(tab.locator("#notice")).to_contain_text("This page does not hold every protein.")


@pytest.mark.slow
def test_30000_proteins_fit_with_all_their_reasons(tmp_path, read_page, visit):
    """Random terms and numbers, and hits among 100,000 proteins, compress worse than real ones."""
    rng = random.Random(0)
    words = ["".join(rng.choices("abcdefghilmnoprstu", k=8)) for _ in range(3000)]
    names = [" ".join(rng.choices(words, k=4)) for _ in range(100_000)]
    terms = {f"GO:{n}": (names[n], "process", [f"GO:{n // 4}"][:n], 1) for n in range(10_000)}
    run = Proteome(tmp_path, terms=terms)
    pool = [*map(run.term, terms)]

    def result(n):
        near = [
            Neighbour(f"sp|P{r:05}|G{r % 997}_SPECI", names[r], 99, 10 ** -rng.uniform(3, 99))
            for r in rng.sample(range(len(names)), 6)
        ]
        hit = Hit(near[0].id, near[0].name, near[0].evalue, rng.random(), 0.9, (1, 9), (1, 9), 100)
        calls = []
        for term in rng.sample(pool, 10):
            evidence = [Evidence(each, True, 4 * rng.random()) for each in rng.sample(near, 3)]
            reasons = Reasons(-9 * rng.random(), evidence, rng.random(), rng.random())
            calls.append(Prediction(term, rng.uniform(0.7, 1), 1, True, "", True, hit, [], reasons))
        return Result(f"Q{n}", rng.choice(names), calls, (), True, hit)

    last = result(30_000)
    run.queries, call = chain(map(result, range(1, 30_000)), [last]), last.predictions[0]
    page = read_page(run.write())
    (tmp_path / "queries.jsonl").unlink()  # It takes 300 MB.
    assert (tmp_path / "report.html").stat().st_size < 15e6
    assert 'id="capped' not in page.source
    tab = visit(run)
    tab.fill("#search", last.protein)
    tab.get_by_role("button", name=call.term.name).click()
    assert call.reasons.evidence[0].protein.id in tab.inner_text(".reason")

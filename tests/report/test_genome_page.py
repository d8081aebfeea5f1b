"""A genome's page, in Chromium and without a network."""

import csv
import random
import subprocess
import sys
from dataclasses import replace
from types import SimpleNamespace

import networkx as nx
import pytest
from playwright.sync_api import expect

from signpair.data.annotation import HYPOTHETICAL, AlignedHit, Annotation, Call
from signpair.data.ontology import Ontology
from signpair.genome.report.overview import charts
from signpair.genome.report.page import write_report
from signpair.genome.report.terms import called_terms
from signpair.genome.summary import Summary

MARKUP = "</script><img src=x onerror='throw 1'>{{ 1 }}"
FUNCTION = "molecular_function"
TERMS = {
    "GO:0003674": ("molecular_function", []),
    "GO:0003824": ("catalytic activity", ["GO:0003674"]),
    "GO:0016740": ("transferase activity", ["GO:0003824"]),
    "GO:0016301": ("kinase activity", ["GO:0016740"]),
    "GO:0004396": ("hexokinase activity", ["GO:0016301"]),
    "GO:0016829": ("lyase activity", ["GO:0003824"]),
    "GO:0005524": ("ATP binding", ["GO:0003674"]),
}
SLIM = {"GO:0003824", "GO:0016740", "GO:0016829"}
ONTOLOGY = Ontology(
    {term: name for term, (name, _) in TERMS.items()},
    dict.fromkeys(TERMS, FUNCTION),
    {term: parents for term, (_, parents) in TERMS.items()},
)
SENTENCES = ["Of 34 proteins, 3 have a hit.", "The reference is <Swiss-Prot> & GO."]


def go(term):
    return Call(term, TERMS[term][0], FUNCTION, 0.9, ["HXK_A", "sp|P04807|HXK_B"])


def ec(number):
    return Call(number, "", "ec", 0.8, ["HXK_A"])


HIT = AlignedHit("HXK_A", "Hexokinase A", 1e-50, 0.45, (101, 300), (51, 250), 400)
GIANT = AlignedHit("TITIN", "Titin", 1e-5, 0.3, (1, 100), (20_001, 20_100), 30_000)
HEXOKINASE = Annotation(
    "p1",
    "locus_1",
    400,
    given_product="sugar kinase",
    product="hexokinase",
    product_probability=0.9312,
    gene="hxk1",
    ec=[ec("2.7.1.1")],
    go=[go("GO:0005524"), go("GO:0004396")],
    hits=[HIT],
    note="a fragment",
)
ANNOTATIONS = [
    HEXOKINASE,
    replace(
        HEXOKINASE,
        protein="p10",
        locus="locus_10",
        given_product="hypothetical protein",
        product="6-phosphofructokinase",
        gene="hxk12",
        ec=[ec("2.7.1.11")],
        go=[go("GO:0016301")],
        hits=[HIT, GIANT],
    ),
    Annotation("p2", "locus_2", 300, ec=[ec("4.2.-.-")], go=[go("GO:0005524")], hits=[HIT]),
    *(Annotation(f"orphan{n}", f"orphan{n}", 90) for n in range(31)),
]


@pytest.fixture
def show(visit, tmp_path):
    def show(annotations, genome="strain", warnings=()):
        counts = [
            sum(bool(has(annotation)) for annotation in annotations)
            for has in (
                lambda a: a.hits,
                lambda a: a.product != HYPOTHETICAL,
                lambda a: a.gene,
                lambda a: a.ec,
                lambda a: a.go,
            )
        ]
        summary = Summary(genome, len(annotations), *counts, 0.7, SENTENCES, list(warnings))
        write_report(tmp_path / "report.html", summary, annotations, ONTOLOGY)
        return visit(SimpleNamespace(folder=tmp_path))

    return show


def proteins(tab):
    return tab.locator("td.protein")


def saved(tab):
    with tab.expect_download() as download:
        tab.click("#save")
    with download.value.path().open(encoding="utf-8", newline="") as stream:
        return list(csv.DictReader(stream, delimiter="\t"))


def test_each_count_and_bar_selects_as_many_proteins_as_it_says(show):
    tab = show(ANNOTATIONS, warnings=["The taxon is unknown."])
    for part in ("#counts", "#warnings", "#paragraph"):
        expect(tab.locator(part)).to_be_in_viewport(ratio=1)
    tab.click("#copy-paragraph")
    expect(tab.locator("#copied")).to_have_text("Copied.")
    assert tab.evaluate("navigator.clipboard.readText()") == " ".join(SENTENCES)

    expect(tab.locator(".count")).to_have_text(
        [
            "catalytic activity 2",
            "transferase activity 2",
            "EC 2.-.-.- Transferases 2",
            "EC 4.-.-.- Lyases 1",
        ]
    )
    expect(tab.locator("#overview")).to_contain_text("1 protein has calls, but none under")
    for link in tab.locator("#counts a, .count").all():
        link.press("Enter")
        expect(proteins(tab)).to_have_count(int(link.locator("b").inner_text()))
    tab.go_back()
    expect(tab.locator("#search")).to_have_value("2.-.-.-")
    expect(proteins(tab)).to_have_text(["p1", "p10"])


def test_a_search_is_exact_includes_what_lies_below_and_says_why_it_is_empty(show):
    tab = show(ANNOTATIONS)
    expect(tab.locator("#status")).to_have_text("1 to 25 of 34 proteins")
    exact = {
        "P1": ["p1"],
        "hxk1": ["p1"],
        "hexokinase": ["p1"],
        "locus_2, locus_1": ["p2", "p1"],
        "2.7.1.1": ["p1"],
        "EC:2.7": ["p1", "p10"],
        "ec 4": ["p2"],
        "GO:0016301": ["p1", "p10"],
        "ATP binding": ["p1", "p2"],
    }
    for text, expected in exact.items():
        tab.fill("#search", text)
        expect(proteins(tab)).to_have_text(expected)
        expect(tab.locator("#status")).not_to_contain_text("near")
    tab.fill("#search", "sugar")
    expect(tab.locator("#status")).to_have_text("1 to 1 of 1 near match")
    tab.fill("#search", "GO:0016829")
    expect(tab.locator("#notice")).to_contain_text("only the genes and terms that were predicted")
    tab.fill("#search", "")
    tab.select_option("#set", "newlyNamed")
    expect(proteins(tab)).to_have_text(["p10"])
    tab.select_option("#set", "hit")
    tab.click("[data-sort=product]")
    expect(proteins(tab)).to_have_text(["p10", "p1", "p2"])


def test_a_protein_shows_its_calls_and_its_hits_to_scale(show, cut_off):
    tab = show(ANNOTATIONS)
    tab.get_by_role("button", name="p1", exact=False).first.press("Enter")
    expect(tab.locator("tbody tr").first).to_contain_text(
        "p1hxk1hexokinaseGiven: sugar kinaseA fragment0.931EC 2.7.1.1hexokinase activity"
    )
    expect(tab.locator(".details")).to_contain_text("400 residues, from the locus locus_1.")
    expect(tab.locator(".track small")).to_contain_text("50% of the hit")
    expect(tab.locator(".call").nth(2)).to_have_text(
        "hexokinase activity GO:00043960.900HXK_A, HXK_B"
    )
    own = tab.locator(".own").bounding_box()
    for part, residues in {".aligned": (100, 300), ".unaligned": (50, 450)}.items():
        box = tab.locator(part).bounding_box()
        edges = [box["x"], box["x"] + box["width"]]
        drawn = [400 * (edge - own["x"]) / own["width"] for edge in edges]
        assert drawn == pytest.approx(residues, abs=1)

    tab.set_viewport_size({"width": 390, "height": 844})
    tab.fill("#search", "p10")
    expect(tab.locator(".cut-left.cut-right")).to_have_count(1)
    assert cut_off(tab) == []
    tab.fill("#search", "")
    tab.evaluate("""addEventListener("beforeprint", () => window.onPaper =
        [".protein", ".details"].map((name) => document.querySelectorAll(name).length))""")
    tab.pdf(page_ranges="1")
    assert tab.evaluate("window.onPaper") == [34, 1]


def test_users_text_stays_text_on_the_page_and_in_a_saved_table(show, cut_off):
    hostile = replace(
        HEXOKINASE,
        protein="=1+1",
        locus="L" * 200,
        product=MARKUP,
        given_product='@a\t"b"',
        note=MARKUP,
        go=[replace(call, by_experiment=not n) for n, call in enumerate(HEXOKINASE.go)],
        other=[Call(MARKUP, "", MARKUP, 0.75, [MARKUP], MARKUP)],
        hits=[replace(HIT, id=MARKUP, name=MARKUP)],
    )
    tab = show([hostile, *ANNOTATIONS], genome=MARKUP, warnings=[MARKUP])
    expect(tab.locator("h1")).to_have_text(f"Annotation of {MARKUP}")
    rows = saved(tab)
    assert len(rows) == 35
    assert rows[1]["go_by_experiment"] == ""
    assert rows[0] == {
        "protein": "'=1+1",
        "locus": hostile.locus,
        "product": MARKUP,
        "product_probability": "0.931",
        "gene": "hxk1",
        "ec": "2.7.1.1",
        "ec_probabilities": "0.800",
        "go": "GO:0005524; GO:0004396",
        "go_names": "ATP binding; hexokinase activity",
        "go_probabilities": "0.900; 0.900",
        "best_hit": MARKUP,
        "best_hit_name": MARKUP,
        "identity": "0.45",
        "coverage": "0.5",
        "hit_coverage": "0.5",
        "evalue": "1e-50",
        "note": MARKUP,
        "given_product": '\'@a "b"',
        "go_by_experiment": "true; false",
        "other": MARKUP,
        "other_names": MARKUP,
        "other_probabilities": "0.750",
    }
    tab.set_viewport_size({"width": 390, "height": 844})
    tab.locator(".count").last.click()
    tab.click("button.term")
    expect(tab.locator(".call").last).to_contain_text(MARKUP)
    expect(tab.locator(".call", has_text="by experiment")).to_contain_text("ATP binding")
    expect(tab.locator("img")).to_have_count(0)
    assert cut_off(tab) == []


def test_a_genome_without_calls_or_without_proteins_has_a_page(show):
    tab = show(ANNOTATIONS[3:])
    expect(tab.locator("#counts b")).to_have_text(["0"] * 5)
    expect(tab.locator("#overview, #counts [href]")).to_have_count(0)
    tab.fill("#search", "orphan3")
    expect(tab.locator(".details")).to_contain_text("No significant hit")
    expect(show([]).locator("nav a")).to_have_text(["Glossary"])


def test_an_older_model_without_names_or_aspects_still_gets_its_bars():
    ec_call, go_call = Call("2.7.1.1", "2.7.1.1", "", 0.9), Call("GO:0003824", "", "", 0.9)
    annotations = [Annotation("p", "p", 9, ec=[ec_call], go=[go_call])]
    terms = called_terms(annotations, Ontology({}, {}, {}))
    assert {chart.aspect: chart.bars for chart in charts(annotations, terms)} == {
        "ec": [("2.-.-.-", "EC 2.-.-.- Transferases", 1)],
        "go": [("GO:0003824", "GO:0003824", 1)],
    }


def test_the_bars_agree_with_a_graph_library():
    draw = random.Random(0)
    annotations = [
        Annotation(f"p{n}", "", 9, go=list(map(go, draw.sample(list(TERMS), draw.randrange(4)))))
        for n in range(200)
    ]
    graph = nx.DiGraph(ONTOLOGY.parents)
    expected = {
        term: sum(any(nx.has_path(graph, call.id, term) for call in a.go) for a in annotations)
        for term in SLIM
    }
    (chart,) = charts(annotations, called_terms(annotations, ONTOLOGY))
    assert {bar.term: bar.proteins for bar in chart.bars} == expected
    assert chart.proteins - chart.under_no_bar == expected["GO:0003824"]


def test_the_page_imports_neither_matplotlib_nor_pandas():
    script = "import sys, signpair.genome.report.page; print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert not {"matplotlib", "pandas"} & set(modules)

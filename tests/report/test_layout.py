"""The page for chosen categories on a laptop, on a phone and on paper."""

import pytest
from playwright.sync_api import expect

from signpair.inputs.log import LogEntry
from signpair.model.results import Evidence, Hit, Neighbour

PHONE = {"width": 390, "height": 844}
HIT = Hit(
    "sp|P25454|RAD51_YEAST", "RAD51 DNA repair protein", 3e-155, 0.42, 0.9, (1, 90), (1, 90), 100
)


@pytest.fixture(scope="module")
def written(module_run):
    """This run has what the default one lacks: queries, warnings, a network and missed fits."""
    run = module_run(sources=("smith_waterman", "string"))
    run.names["NA"] = "generation of precursor metabolites and energy"
    run.log = [LogEntry("data/" + "long_name" * 9, "warning", "few ids are in common", 7, ["A"])]
    evidence = [Evidence(Neighbour(HIT.id, HIT.name, 1180, HIT.evalue, link="string"), True, 1.5)]
    run.queries = [run.result("Q" * 60, 0.9, evidence=evidence, hits=(HIT, HIT))]
    run.report(repeats={"converged": False, "gap": 0.2})
    return run


@pytest.fixture
def tab(written, visit):
    return visit(written)


def test_the_first_screen_says_whether_sign_constraints_help(tab):
    tab.set_viewport_size({"width": 1280, "height": 800})
    for name in ("#verdict", "#effects", "#best-method", "#ranking"):
        expect(tab.locator(name)).to_be_in_viewport(ratio=1)
    expect(tab.locator("#findings .flag")).to_contain_text("missed the tolerance")


def test_the_link_to_table_2_opens_on_it_and_each_table_has_its_key(tab):
    tab.click("nav >> text=Table 2")
    expect(tab.locator("#table-2-1-conventional")).to_be_in_viewport(ratio=1)
    marked = tab.locator("details:has(td > b)")
    expect(marked).to_have_count(
        5
    )  # Each source has Tables 1 and 2, and one table has all methods.
    for table in marked.all():
        expect(table.locator(".key")).to_contain_text("Bold: the best in its category")


def test_warnings_and_networks_are_shown(tab):
    expect(tab.locator("#input-warnings")).to_contain_text("few ids are in common (7)")
    expect(tab.locator("#network-gains tbody tr")).to_have_text(
        [
            "All annotations",
            "With partners 75% 0.9000.8000.0100.020",
            "Trained and tested without IPI",
            "With partners 70% 0.8500.8000.0300.040",
        ]
    )


def test_on_a_phone_nothing_is_cut_off_without_a_hint(tab, cut_off):
    tab.set_viewport_size(PHONE)
    tab.click("button.term")
    expect(tab.locator(".reason")).to_be_visible()
    assert cut_off(tab) == []
    assert tab.evaluate("document.documentElement.scrollWidth") == PHONE["width"]
    expect(tab.locator("#signs .scroll-hint:visible")).to_have_count(0)
    expect(tab.locator("#table-1-1 td.p:visible")).to_have_count(8)
    tab.add_style_tag(content=".scroll-hint { display: none !important; }")
    assert cut_off(tab)  # Table 2 is wider than a phone.


def test_a_wide_table_scrolls_under_its_first_column(tab):
    tab.set_viewport_size(PHONE)
    table = tab.locator("#side-by-side")
    assert table.evaluate("t => (t.parentElement.scrollLeft = 999, t.parentElement.scrollLeft)")
    first = table.locator("tbody th").first
    box = first.bounding_box()
    assert 0 <= box["x"] < box["x"] + box["width"] < 200
    tab.emulate_media(media="print")  # On paper, a column that had scrolled would cover the next.
    expect(first).to_have_css("position", "static")


def test_on_paper_each_half_of_table_2_has_a_heading_that_repeats(tab, cut_off):
    tab.set_viewport_size({"width": 720, "height": 1000})  # A4 is this wide within its margins.
    tab.emulate_media(media="print")
    assert cut_off(tab) == []
    headings = tab.locator("#by-lambda thead")
    expect(headings).to_contain_text(["Conventional SVM", "Sign-constrained SVM"] * 2)
    for heading in headings.all():
        expect(heading).to_contain_text("λ = 0.1/n")
        expect(heading).to_have_css("display", "table-header-group")

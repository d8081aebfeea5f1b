"""The protein browser of the page for chosen categories, in Chromium and without a network."""

import csv
import math
from dataclasses import replace

import pytest
from playwright.sync_api import expect

from signpair.chosen.report import predictions
from signpair.data.notes import Note
from signpair.model.results import Evidence, Hit, Neighbour
from signpair.report import browser as packing
from signpair.report.packed_lines import PackedLines

MARKUP = "</script><script>throw 1</script>"
CLOSEST = Hit("T3", "ADH1 dehydrogenase", 2e-80, 0.614, 0.99, (1, 99), (1, 99), 100)
IN_CATEGORY = Hit("T1", MARKUP, 3e-55, 0.42, 0.9, (1, 90), (1, 90), 100)


@pytest.fixture(scope="module")
def written(module_run):
    run = module_run(sources=("smith_waterman", "blast", "<b>"))
    run.names["NA"] = MARKUP
    run.descriptions = {
        "P7": "CDC28 protéine kinase",
        "P8": "Protein RecA OS=Escherichia coli OX=562 GN=recA",
        "T1": "RAD51 recombinase",
    }
    evidence = [
        Evidence(Neighbour("T3", CLOSEST.name, 700, 2e-80), False, -2.14),
        Evidence(Neighbour("T1", MARKUP, 512, 3e-55), True, 1.5),
    ]
    hits = CLOSEST, IN_CATEGORY
    run.unlabelled = [
        run.result(f"P{n}", n / 54, evidence=evidence, hits=hits) for n in range(1, 41)
    ]
    run.queries = [
        run.result("Q1", 0.997476, category=1),
        run.result("Q2", None, category=1, note=Note("unscored", "empty sequence")),
        run.result("sp|Q9XYZ1|EDGE_YEAST", 0.69996),
        run.result("Q4", 0.71, note=Note("repeat", "GS")),
    ]
    run.report()
    return run


@pytest.fixture
def tab(written, visit):
    return visit(written)


def proteins(tab):
    return tab.locator(".protein b")


def printed(tab):
    """Count the proteins and reasons on paper. This listener runs after the page's own."""
    tab.evaluate("""addEventListener("beforeprint", () => window.onPaper =
        [".protein", ".reason"].map((name) => document.querySelectorAll(name).length))""")
    tab.pdf(page_ranges="1")
    return tab.evaluate("window.onPaper")


def saved(tab):
    with tab.expect_download() as download:
        tab.click("#save")
    with download.value.path().open(encoding="utf-8", newline="") as stream:
        return list(csv.DictReader(stream, delimiter="\t"))


def with_both_categories(run, protein, energy, transport):
    first, second = run.result(protein, energy), run.result(protein, transport, category=1)
    return replace(first, predictions=first.predictions + second.predictions)


def test_predictions_can_be_searched_filtered_and_sorted(written, tab):
    status = tab.locator("#status")
    expect(status).to_have_text("1 to 10 of 44 proteins")
    expect(proteins(tab).first).to_have_text("Q1")
    tab.click("#next")
    expect(proteins(tab).first).to_have_text("P33")

    tab.fill("#search", "PROTEINE energy")
    expect(tab.locator(".protein")).to_have_text(["P7 CDC28 protéine kinase"])
    tab.fill("#search", "absent")
    expect(status).to_have_text("No proteins match")
    expect(tab.locator("#notice")).to_have_text("Not found: absent.")
    tab.fill("#search", "")

    tab.check("#calls-only")
    expect(proteins(tab)).to_have_text(["Q1", "P40", "P39", "P38"])
    tab.click("[data-sort=hit]")
    expect(proteins(tab)).to_have_text(["P40", "P39", "P38", "Q1"])
    tab.click("[data-sort=term]")
    expect(proteins(tab)).to_have_text(["Q1", "P40", "P39", "P38"])
    tab.click("[data-sort=protein]")
    expect(proteins(tab)).to_have_text(["P38", "P39", "P40", "Q1"])
    tab.click("[data-sort=protein]")
    expect(proteins(tab)).to_have_text(["Q1", "P40", "P39", "P38"])
    tab.uncheck("#calls-only")

    tab.select_option("#term", label=MARKUP)
    expect(proteins(tab)).to_have_text(["Q2", "Q1"])
    expect(tab.locator(".entries").first).to_contain_text("Empty sequence")

    tab.locator("#found").get_by_text("energy").click()
    expect(proteins(tab)).to_have_text(["P40", "P39", "P38"])
    drawn = tab.evaluate("[...document.images].map(image => image.naturalWidth > 0)")
    assert drawn == [True] * (1 + 2 * len(written.sources))


def test_the_evidence_adds_up_to_the_probability(tab):
    tab.fill("#search", "P40")
    tab.click("button.term")
    expect(tab.locator(".reason p")).to_have_text(
        [
            "01",
            "Closest hit: T3 ADH1 dehydrogenase"
            " (E = 2e-80, 61% identical over 99% of this protein)",
            f"Best hit that has the category: T1 {MARKUP}"
            " (E = 3e-55, 42% identical over 90% of this protein)",
        ]
    )
    lines = tab.locator(".reason tbody tr")
    expect(lines.nth(1).locator("td")).to_have_text(
        [f"T1 {MARKUP}", "yes", "512", "3e-55", "+1.500"]
    )
    expect(lines).to_contain_text(["ADH1", "T1", "All other", "Baseline", "probability of 0.741"])
    shown = lines.locator("td:last-child").all_inner_texts()
    *summands, total = (float(text.replace("\N{MINUS SIGN}", "-")) for text in shown)
    assert sum(summands) == pytest.approx(total, abs=0.002)
    assert total == pytest.approx(math.log(40 / 14), abs=0.0005)
    assert "summed over the sources" in tab.inner_text("#proteins")

    tab.fill("#search", "Q1")
    tab.click("button.term")
    expect(tab.locator(".reason")).to_contain_text("No significant hit")
    tab.click("button.term")
    expect(tab.locator(".reason")).to_have_count(0)


def test_evidence_without_evalues_and_from_a_category_below(run, visit):
    evidence = [Evidence(Neighbour("-a (b); c", "", 0.25, None), False, -0.02)]
    result = run.result("Q1", 0.9, evidence=evidence, homologue=None)
    run.queries = [replace(result, predictions=[replace(result.predictions[0], via="NA")])]
    run.report()
    tab = visit(run)
    tab.click("button.term")
    expect(tab.locator(".reason")).to_contain_text("takes its probability from “transport”")
    expect(tab.locator(".reason")).to_contain_text("homology was not tested")
    expect(tab.locator(".reason tbody tr").first.locator("td")).to_have_text(
        ["-a (b); c", "no", "0.25", "\N{EN DASH}", "\N{MINUS SIGN}0.020"]
    )
    assert "summed over the sources" not in tab.inner_text("#proteins")


def test_a_probability_is_rounded_once_and_never_into_a_call(tab):
    tab.fill("#search", "Q1 Q4 Q9XYZ1")
    expect(tab.locator(".probability")).to_have_text(["0.997 call", "0.710", "0.69996"])
    expect(tab.locator(".remark")).to_have_text(["No call: a repeat of GS"])


def test_back_restores_the_table_with_its_filters(tab):
    tab.fill("#search", "p3 p38 p39 q1")
    tab.select_option("#term", label="energy")
    tab.check("#calls-only")
    tab.click("[data-sort=protein]")
    for leave_from_a_link in (False, True):
        if leave_from_a_link:
            tab.click("nav >> text=Inputs")
            tab.wait_for_function("() => history.state")
        tab.goto("about:blank")
        tab.go_back()
        expect(proteins(tab)).to_have_text(["P38", "P39"])
        expect(tab.locator("#search")).to_have_value("p3 p38 p39 q1")
        expect(tab.locator("#term option:checked")).to_have_text("energy")
        expect(tab.locator("#calls-only")).to_be_checked()


def test_paging_keeps_the_keyboards_focus_in_sight(tab):
    for name, last_page in (("#next", "41 to 44 of"), ("#previous", "1 to 10 of")):
        tab.focus(name)
        for _ in range(6):  # This is two more than there are pages to turn.
            tab.keyboard.press("Enter")
            expect(tab.locator(name)).to_be_focused()
            expect(tab.locator(name)).to_be_in_viewport()
        expect(tab.locator("#status")).to_have_text(f"{last_page} 44 proteins")


def test_a_labelled_protein_shows_its_labels(tab):
    lines, remarks = tab.locator(".entry"), tab.locator(".remark")
    tab.fill("#search", "rad51")
    expect(tab.locator(".protein")).to_have_text(["T1 RAD51 recombinase"])
    expect(remarks).to_contain_text("Labelled, so the model was trained on it")
    expect(lines).to_have_text(["energy0.900 known", f"{MARKUP}0.200 not known"])
    tab.fill("#search", "T2 T3")
    expect(lines).to_have_text(["energy known", f"{MARKUP} known"])
    expect(remarks).to_contain_text(["never held out", "in none of these categories"])


def test_a_pasted_list_finds_each_protein_and_names_the_missing(tab):
    notice = tab.locator("#notice")
    tab.focus("#search")
    tab.keyboard.insert_text("P1\r\np2, P30;CDC28\trecA\nT1\nYXX999W\n")
    expect(proteins(tab)).to_have_text(["P1", "P2", "P30", "P7", "P8", "T1"])
    expect(notice).to_have_text("Not found: YXX999W.")
    tab.check("#calls-only")
    expect(notice).to_contain_text("The filters hide 6 matching proteins")
    notice.get_by_text("Clear the filters").click()
    expect(proteins(tab)).to_have_count(6)
    tab.fill("#search", "P40 Q1 energy")
    expect(proteins(tab)).to_have_text(["P40"])


def test_an_exact_name_selects_exactly_and_near_matches_say_so(run, visit):
    run.descriptions = {
        "T1": "RAD6 ubiquitin-conjugating enzyme",
        "YDR014W": "RAD61 cohesin regulator",
        "YKR069W": "MET1 methyltransferase",
        "YPL023C": "MET12 reductase",
        "YGL234W": "ADE5,7 ligase",
        "b3783": "Transcription terminator OS=Escherichia coli GN=rho",
        "b9999": "rhomboid protease",
    }
    others = ["YAL044W", "YAL044W-A", "g1", "g1.1", "G1"]
    run.queries = [run.result(name, 0.9) for name in [*run.descriptions, *others] if name != "T1"]
    run.report()
    tab = visit(run)
    exact = {
        "RAD6": ["T1"],
        "met1": ["YKR069W"],
        "YAL044W": ["YAL044W"],
        '"RAD6",': ["T1"],
        "rho": ["b3783"],
        "g1": ["g1"],
        "cohesin regulator": ["YDR014W"],
        "ADE5,7 MET1": ["YGL234W", "YKR069W"],
    }
    for text, expected in exact.items():
        tab.fill("#search", text)
        expect(proteins(tab)).to_have_text(expected)
        expect(tab.locator("#status")).not_to_contain_text("near")

    tab.fill("#search", "RAD6")
    tab.get_by_text("1 near match").click()
    expect(proteins(tab)).to_have_text(["YDR014W"])
    tab.fill("#search", "YAL044")
    expect(tab.locator("#status")).to_have_text("1 to 2 of 2 near matches")
    expect(tab.locator("#notice")).to_contain_text("Nothing here is named exactly “YAL044”")
    tab.fill("#search", "YDR014W YDR014")
    expect(tab.locator("#notice")).to_contain_text("Not found: YDR014.")


def test_a_categorys_list_is_copied_and_saved_whole_and_stays_text(run, visit):
    ids = ["=1+1", "@cmd", 'a"b', *(f"Q{n}" for n in range(20))]
    run.descriptions = {"Q0": "-x\tprotéine"}
    run.queries = [with_both_categories(run, name, 0.9, 0.8) for name in ids]
    run.queries.append(with_both_categories(run, "other", 0.1, 0.8))
    run.report()
    tab = visit(run)
    tab.locator("#found").get_by_text("energy").click()
    rows = saved(tab)
    as_text = ["'=1+1", "'@cmd", *ids[2:]]
    assert [row["protein"] for row in rows] == as_text
    assert {(row["name"], row["probability"], row["status"]) for row in rows} == {
        ("energy", "0.9", "call")
    }
    assert rows[3]["protein_name"] == "'-x protéine"
    tab.click("#copy")
    expect(tab.locator("#status")).to_have_text("Copied 23 ids.")
    copied = tab.evaluate("navigator.clipboard.readText()")
    assert [row[0] for row in csv.reader(copied.splitlines())] == as_text


def test_a_row_folds_what_is_neither_called_nor_asked_for(run, visit):
    run.queries = [with_both_categories(run, "Q1", 0.2, 0.4)]
    run.report()
    tab = visit(run)
    expect(tab.locator(".term")).to_have_text(["transport"])
    tab.select_option("#term", label="energy")
    expect(tab.locator(".term")).to_have_text(["energy"])
    tab.get_by_text("Show 1 more").click()
    expect(tab.locator(".term")).to_have_text(["transport", "energy"])


def test_a_long_table_keeps_every_call_and_the_most_probable_others(run, visit, monkeypatch):
    monkeypatch.setattr(predictions, "MOST_NON_CALLS", 2)
    monkeypatch.setattr(PackedLines, "size", property(lambda lines: lines.count))
    monkeypatch.setattr(packing, "ROOM_FOR_LABELLED", 1)
    run.queries = [
        with_both_categories(run, "Q1", 0.2, 0.4),
        with_both_categories(run, "Q2", 0.8, 0.9),
    ]
    page = run.report()
    assert "3 of the 4 predictions" in page.text("capped-predictions")
    assert "first 1 of the 3 labelled" in page.text("capped-labelled")
    tab = visit(run)
    tab.fill("#search", "Q1 Q2 T3")
    expect(tab.locator(".probability")).to_have_text(["0.400", "0.900 call", "0.800 call"])
    expect(tab.locator("#notice")).to_contain_text("does not hold every protein")


def test_every_match_is_printed(tab):
    assert printed(tab) == [44, 0]
    tab.fill("#search", "energy")
    expect(proteins(tab)).to_have_text(["P40", "P39", "P38"])
    tab.get_by_text("Rank all proteins by it").click()
    tab.locator("button.term").first.click()
    expect(tab.locator(".reason")).to_be_visible()
    assert printed(tab) == [42, 1]
    expect(proteins(tab)).to_have_count(10)


def test_a_whole_proteome_is_printed_only_when_asked_for(run, visit):
    run.aucs = {"ensemble": (0.9, 0.8)}
    run.queries = [run.result(f"Q{n}", 0.9 if n < 20 else 0.1) for n in range(1001)]
    run.report()
    tab = visit(run)
    assert printed(tab) == [20, 0]
    tab.select_option("#term", label="energy")
    assert printed(tab) == [1001, 0]

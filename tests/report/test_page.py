import html
import math
import re
from dataclasses import replace
from xml.etree import ElementTree

import pytest
import yaml

from signpair.chosen.report import figures
from signpair.data.notes import Note
from signpair.inputs.log import LogEntry
from signpair.methods import METHODS
from signpair.model.results import Hit
from signpair.report import run as reading

HIT = Hit("T1", "RAD51 recombinase", 3e-55, 0.42, 0.9, (1, 90), (1, 90), 100)


def figure_names(run):
    return sorted(path.name for path in (run.folder / "figures").iterdir())


def test_the_findings_come_from_the_numbers(run):
    run.aucs["sign_constrained"] = (0.8, 0.71)
    run.calls = (80, 60, 200)
    run.unlabelled = [run.result("P1", 0.9, hits=(HIT, HIT)), run.result("P2", 0.1)]
    run.queries = [
        run.result("P1", 0.8, hits=(HIT, None)),
        run.result("T1", 0.8, category=1),
        run.result("Q3", 0.99, note=Note("repeat", "GS")),
        run.result("Q4", None, note=Note("unscored", "empty")),
    ]
    page = run.report()
    assert page.text("quality") == (
        "On labelled proteins held out from training, 75% of its calls were right, which meets the"
        " 70% asked for. They found 30% of the known labels, so the lack of a call says little."
        " The probabilities were furthest off around 0.05, where 59% of proteins had the category."
    )
    assert page.text("discoveries") == (
        "Of 2 unlabelled proteins, 1 got at least one call. Of 4 queries, 2 got at least one call,"
        " 1 had a sequence too poor for a call and 1 could not be scored."
        " The calls are in energy (2) and transport (1)."
        " A significant hit that has the category supports 1 of 3 calls."
    )
    assert page.text("verdict") == (
        "Yes, but clearly only in some cases. With log features, they raised mean AUC by 0.055."
    )
    assert page.text("effects") == (
        "Mean AUC Log features Conventional SVM 0.700 Sign-constrained SVM 0.755 Difference +0.055"
        " Categories ahead 2 of 2 Paired t-test 1 better, 0 worse"
        " Corrected t-test 1 better, 0 worse Corrected, with Holm 1 better, 0 worse"
    )
    assert page.text("best-method") == (
        "The ensemble had the highest mean AUC, 0.850; next was the sign-constrained SVM"
        " (log features), 0.755."
    )
    overall, energy, _ = page.cells("calls")
    assert (overall[:4], energy[:4]) == (["75%", "30%", "120", "160"], ["75%", "30%", "60", "80"])
    assert [row[:3] for row in page.cells("found")] == [["1", "1", "1"], ["0", "1", "0"]]
    assert "skipped 3 empty sequences P9" in page.text("inputs")


@pytest.mark.parametrize(
    ("calls", "expected"),
    [
        ((1000, 698, 700), "69.8% of its calls were right, short of the 70% asked for."),
        ((40, 20, 20), "labels. Precision fell short in energy (50%) and transport (50%)."),
        ((4, 4, 10), "100% of its calls were right, but 8 calls are too few to judge by."),
        ((4, 4, 10), "too few test predictions to tell whether high probabilities hold"),
        ((0, 0, 10), "No held-out protein reached the probability of 0.7"),
    ],
)
def test_the_verdict_does_not_flatter(run, calls, expected):
    run.calls, run.aucs = calls, {"ensemble": (0.9, 0.8)}
    page = run.report()
    assert expected in page.text("quality")
    assert not re.search(r"\bnan\b", page.markup("findings") + page.markup("calibration"))


@pytest.mark.parametrize(
    ("aucs", "verdict", "paired", "corrected"),
    [
        ((0.8, 0.8), "Yes, in every category.", (2, 0), (2, 0)),
        (
            (0.6, 0.6),
            "they do harm. With log features, they lowered mean AUC by 0.100",
            (0, 2),
            (0, 2),
        ),
        ((0.6, 0.8), "They help in some cases, and do harm in others.", (1, 1), (1, 1)),
        ((0.7002, 0.7002), "Not clearly.*changed mean AUC by less than 0.001", (0, 0), (0, 0)),
        ((0.72, 0.72), "by the paper's t-test, but in none by the strictest", (2, 0), (0, 0)),
    ],
)
def test_the_findings_claim_no_more_than_the_numbers(run, aucs, verdict, paired, corrected):
    run.aucs = {"conventional": (0.7, 0.7), "sign_constrained": aucs}
    page = run.report()
    assert re.search(verdict, page.text("verdict"))
    assert "Paired t-test {} better, {} worse".format(*paired) in page.text("effects")
    assert "Corrected t-test {} better, {} worse".format(*corrected) in page.text("effects")


def test_many_sources_do_not_bury_the_result(run):
    run.sources, run.split = ("a", "b", "c"), "homology"
    run.aucs |= {"sign_constrained": (0.8, 0.704), "ensemble": (0.6, 0.7)}
    page = run.report()
    assert page.text("best-method").endswith(
        "shared the highest mean AUC, 0.752. The ensemble, which makes the predictions, had 0.650."
    )
    assert page.text("verdict").endswith(
        "Over 3 pairs of source and feature map, they changed mean AUC by +0.052 to +0.052."
    )
    assert "test proteins, with similar proteins kept on one side" in page.source


def test_the_best_is_bold_and_its_equals_are_underlined(run):
    page = run.report()
    clear, close = page.cells("table-1-1")
    assert clear[:3] == ["0.700 (0.000)", "<b>0.800 (0.008)</b>", "+0.100"]
    assert close[:2] == ["<u>0.700 (0.000)</u>", "<b>0.705 (0.008)</b>"]
    assert close[3:] == ["0.308", "0.308", "0.622", "0.622"]
    beside_the_ensemble = page.cells("side-by-side")[1]
    assert beside_the_ensemble[1:] == ["<b>0.800 (0.000)</b>", "0.700 (0.000)", "0.705 (0.008)"]
    _, conventional = page.cells("table-2-1-conventional")
    _, constrained = page.cells("table-2-1-sign_constrained")
    assert conventional == ["0.500 (0.000)", "<u>0.700 (0.000)</u>", "0.600 (0.000)"]
    assert constrained == ["0.505 (0.008)", "<b>0.705 (0.008)</b>", "0.605 (0.008)"]
    for warning in ("convergence", "grid-edge"):
        assert page.markup(warning) is None


def test_every_fit_that_missed_the_tolerance_is_flagged(run):
    missed = {"converged": False}
    page = run.report(
        model=missed | {"gap": 0.1},
        repeats=missed | {"gap": 0.2, "inner_gap": 0.3},
        roc_by_lambda=missed | {"gap": 0.4},
        roc=missed,
    )
    assert [(method, fit, gap) for method, fit, _, gap in page.cells("convergence")] == [
        ("ensemble", "saved model", "0.1"),
        ("conventional SVM (log features)", "split 1", "0.2"),
        ("conventional SVM (log features)", "split 1, worst inner fold", "0.3"),
        ("conventional SVM (log features)", "Table 2, worst split", "0.4"),
    ]
    for table in ("side-by-side", "table-1-1", "table-2-1-conventional"):
        assert page.markup(table).count("†") == 1
    assert "reached the tolerance" not in page.source


@pytest.mark.parametrize(
    ("path", "expected"),
    [
        ((0, -0.1, -0.2), "smallest value, 0.1. AUC is still rising"),
        ((-0.1, -0.0001, 0), "largest value, 10. AUC has levelled off"),
    ],
)
def test_a_best_lambda_at_the_edge_is_noted(run, path, expected):
    run.path = path
    assert expected in run.report().text("grid-edge")


def test_categories_without_calls_are_named(run):
    run.queries = [run.result("Q1", 0.9, category=1)]
    page = run.report(calibration={"calls": 0, "true_calls": 0, "precision": math.nan})
    assert "no call in energy, and too few calls to judge in transport." in page.text("quality")
    assert page.text("uncalled") == "Nothing was called in energy."


def test_classes_get_a_confusion_matrix(run, monkeypatch):
    monkeypatch.setattr(reading, "CHUNK_ROWS", 3)  # which parts a protein's rows
    run.known = {"=a": [0], "b": [0], "c": [0], "d": [1], "never tested": [1]}
    run.held_out = {"=a": (0.9, 0.1), "b": (0.04, 0.05), "c": (0.3, 0.2), "d": (0.1, 0.8)}
    page = run.report()
    assert page.cells("confusion") == [["2", "1"], ["0", "1"]]
    assert "right for 3 of 4 held-out proteins (75%)" in page.text("accuracy")
    for categories in ([], [0, 1]):
        run.known["never tested"] = categories
        assert run.report().markup("accuracy") is None


def test_too_many_classes_for_a_matrix_get_their_commonest_mistakes(run, monkeypatch):
    monkeypatch.setattr(figures, "_series", lambda *_: [])  # their many panels are slow to draw
    run.names, run.aucs = {f"c{n}": f"class {n}" for n in range(31)}, {"ensemble": (0.7,) * 31}
    run.known = {"a": [0], "b": [0], "c": [0], "d": [1]}
    run.held_out = {"a": (0, 0, 1), "b": (0, 0, 1), "c": (1, 0, 0), "d": (1, 0, 0)}
    assert run.report().cells("mistakes") == [["class 2", "2", "3"], ["class 0", "1", "1"]]


def test_the_methods_section_says_what_was_in_force(run):
    download = {"url": "https://me:secret@example.org/go.obo?token=1", "sha256": "AB" * 32}
    run.settings = {"ontology": download, "evidence": ["ida", "IMP"]}
    run.release, run.checksums = "releases/2024-01-17", {"a.fasta": "0f" * 32}
    run.evaluation = {"lambda_n": {"log": [1, 20]}, "seed": 7}
    run.aucs = {"conventional": (0.7, 0.7), "vote": (0.7, 0.7)}
    run.log = [LogEntry("a.gaf", "read", "annotations", 9, kind="evidence_codes")]
    page = run.report()
    assert "evidence codes were IDA and IMP." in page.text("labels")
    assert "release is releases/2024-01-17" in page.text("ontology")
    assert page.text("checksums").endswith(
        f"a.fasta {'0f' * 32} https://example.org/go.obo {'ab' * 32}"
    )
    assert not re.search("secret|token=", page.source)
    assert page.cells("fits") == [
        ["Smith-Waterman", "log", "20, 1", "yes", "no"],
        ["Smith-Waterman", "log", "20, 1", "no", "yes"],
        ["Smith-Waterman", "none", "none", "no", "yes"],
    ]
    assert "4 times (seed 7), with 50% held out" in page.text("protocol")
    assert re.findall(r"\((\d{4})\)", page.text("citations")) == ["2021", "2003", "1981", "2013"]


def test_the_methods_section_leaves_out_what_was_not_used(run):
    run.sources, run.aucs = ("blast",), {"rekl": (0.7, 0.7)}
    page = run.report()
    assert "No annotation was filtered by evidence code" in page.text("labels")
    assert page.markup("ontology") is None
    assert re.findall(r"\((\d{4})\)", page.text("citations")) == ["2021", "2003", "2010", "2013"]
    settings = yaml.safe_load(html.unescape(page.markup("settings")))
    assert settings.keys() == {"datasets", "evaluation", "kernel_learning", "prediction", "solver"}


def test_the_methods_section_names_the_split_the_tests_and_changed_limits(run):
    run.split, run.config = "species", {"limits": {"proteins": 50}}
    page = run.report()
    assert "Each species stayed on one side." in page.text("protocol")
    assert "Nadeau C, Bengio Y (2003)" in page.text("citations")
    settings = yaml.safe_load(html.unescape(page.markup("settings")))
    assert settings["limits"] == {"proteins": 50}
    assert settings.keys().isdisjoint({"search", "kernel_learning"})
    assert "homology_threshold" not in settings["evaluation"]


def test_a_new_method_needs_only_its_entry_in_the_table(run, monkeypatch):
    new = replace(METHODS["vote"], title="new way", summary="It is new.", colour="#123456")
    monkeypatch.setitem(METHODS, "new", new)
    run.aucs = {"new": (0.7, 0.7)}
    page = run.report()
    assert "New way It is new." in page.text("glossary")
    assert "New way" in page.text("summary")
    assert "#123456" in (run.folder / "figures/roc_1_01.svg").read_text()


def test_one_split_without_gaps_evalues_or_predictions(run):
    run.splits, run.gap, run.auc_with_hit = 1, math.nan, math.nan
    page = run.report()
    assert page.cells("table-1-1")[0] == ["0.700", "<b>0.790</b>", "+0.090"]
    assert "allows no test" in page.text("verdict")
    assert "t-test" not in page.text("effects") + page.text("citations")
    assert "no unlabelled proteins" in page.text("findings")
    assert "has no duality gap" in page.source
    assert "reached the tolerance" not in page.source
    assert "with a hit" not in page.text("summary")
    assert "A call is a probability of at least 0.7." in page.text("provenance")
    assert not re.search(r"\bnan\b", page.text("methods") + page.text("signs"))


@pytest.mark.parametrize(
    ("method", "drawn"),
    [
        ("sign_constrained", ["auc_by_lambda_1_01.svg", "reliability.svg", "roc_1_01.svg"]),
        ("vote", ["reliability.svg", "roc_1_01.svg"]),
        ("ensemble", ["reliability.svg", "roc_1_01.svg"]),
    ],
)
def test_a_single_method(run, method, drawn):
    run.aucs = {method: (0.7, 0.8)}
    page = run.report()
    assert "the only method evaluated, had a mean AUC of 0.750" in page.text("best-method")
    assert "sign constraints" not in page.text("findings")
    assert ("From one split" in page.text("calibration")) == (method != "ensemble")
    assert figure_names(run) == drawn


def test_names_are_text_everywhere(run):
    names = ["=é $x^$ ../a", "</script><script>"]
    run.names = dict(zip(["1.10", "=1"], names, strict=True))
    run.sources, run.dataset = ("../<i>", "$_$"), "<script>"
    run.known = {"<i>": [0], "=T": [1]}
    run.held_out, run.checksums = {"<i>": (0.9, 0.1), "=T": (0.1, 0.9)}, {"<i>": "0"}
    run.descriptions = {"</script>": "<i>"}
    run.queries = [run.result("</script>", 0.9, category=1)]
    page = run.report()
    assert f"{names[0]} 1.10" in page.text("table-1-2")
    assert "With log features of ../<i>, they" in page.text("verdict")
    assert "<i>" not in page.source
    assert page.source.count("<script") == page.source.count("</script") == 8
    assert [term[:2] for term in page.packed("terms")] == [["1.10", names[0]], ["=1", names[1]]]
    assert all(re.fullmatch(r"\w+\.svg", name) for name in figure_names(run))
    assert set(names) <= set(
        ElementTree.parse(run.folder / "figures/roc_2_01.svg").getroot().itertext()
    )


def test_the_page_is_self_contained_and_repeatable(run):
    run.queries = [run.result("P1", 0.9)]
    page = run.report()
    links = re.findall(r'(?:src|href)="([^"]*)"', page.source)
    assert sum(link.startswith("data:image/svg") for link in links) == len(figure_names(run)) == 3
    assert all(link.startswith(("data:", "#")) for link in links)
    assert not re.search(r"https?://|@import|url\(", page.source)
    assert run.report() == page


def test_many_categories_spill_into_files(run, monkeypatch):
    monkeypatch.setattr(figures, "PANELS_PER_SHEET", 1)
    run.names = {key: key for key in "abcde"}
    run.aucs = {"vote": (0.7,) * 5}
    page = run.report()
    assert (page.source.count("<img"), len(figure_names(run))) == (5, 6)  # one is reliability
    assert "from roc_1_05.svg on" in page.text("methods")


def test_the_published_means_stand_beside_ours_only_when_asked_for(run):
    assert "Beside the published" not in run.report().source
    run.names = {f"c{n}": f"category {n}" for n in range(12)}
    run.aucs = {"conventional": [0.6] * 11 + [0.72], "sign_constrained": [0.63] * 12}
    run.settings = {"published": "tajima2021", "categories": [*run.names]}
    page = run.report()
    assert page.text("gains") == (
        "Tajima et al. (2021) found that sign constraints raise mean AUC by 0.048."
        " With log features, they change it here by +0.020."
    )
    assert "12 transport facilitation category 11 0.894 0.905 0.720 0.630" in page.text(
        "published-1"
    )
    assert page.text("published-1").endswith(" 0.736 0.610 0.630")
    assert "1 0.678 0.728 0.610 0.630" in page.text("published-2")
    assert "departs from it in the number of splits and the grid" in page.text("differences")

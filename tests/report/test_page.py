import json
import math
import re
from xml.etree import ElementTree

import pytest

from signpair.prediction.evidence import Prediction, Witness
from signpair.report import figures, predictions, results


def predicted(protein, probability, call=False, evidence=()):
    return Prediction(protein, "01", "energy", probability, call, evidence)


def figure_names(run):
    return sorted(path.name for path in (run.folder / "figures").iterdir())


def test_the_findings_come_from_the_numbers(run):
    unscored = Prediction("P3", "01", "energy", note="empty")
    run.aucs["sign_constrained"] = (0.8, 0.71)
    run.predictions = [predicted("P1", 0.9, call=True), predicted("P2", 0.1), unscored]
    page = run.report()
    assert page.text("findings") == (
        "With log features, the sign constraints raised mean AUC by 0.055: ahead in 2 of 2"
        " categories, significantly better in 1 by the corrected t-test"
        " (1 significant after Holm's adjustment)."
        " The ensemble had the highest mean AUC, 0.850; next was the sign-constrained SVM"
        " (log features), 0.755."
        " Of 3 proteins to annotate, 1 got at least one call, and 1 could not be scored."
        " In tests on labelled proteins, 75% of calls were right."
    )
    assert "75% of calls were right (6 of 8" in page.text("calibration")
    assert "skipped 3 empty sequences P9" in page.text("inputs")


@pytest.mark.parametrize(
    ("aucs", "expected"),
    [
        ((0.6, 0.6), "lowered mean AUC by 0.100: ahead in 0 of 2"),
        ((0.6, 0.7), "significantly better in none and significantly worse in 1"),
        ((0.7002, 0.7002), "changed mean AUC by less than 0.001"),
        ((0.72, 0.72), "no difference significant"),  # though the plain test has p = 0.016
    ],
)
def test_the_findings_claim_no_more_than_the_numbers(run, aucs, expected):
    run.aucs = {"conventional": (0.7, 0.7), "sign_constrained": aucs}
    assert expected in run.report().text("findings")


def test_many_sources_do_not_bury_the_result(run):
    run.sources, run.split = ("a", "b", "c"), "homology"
    run.aucs |= {"sign_constrained": (0.8, 0.704), "ensemble": (0.6, 0.7)}
    page = run.report()
    assert page.text("findings").endswith(
        "shared the highest mean AUC, 0.752. The ensemble, which makes the predictions, had 0.650."
        " Over 3 pairs of source and feature map, the sign constraints changed mean AUC by +0.052"
        " to +0.052. There were no unlabelled proteins or queries to annotate."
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
    _, conventional, _, constrained = page.cells("table-2-1")
    assert conventional == ["0.500 (0.000)", "<u>0.700 (0.000)</u>", "0.600 (0.000)"]
    assert constrained == ["0.505 (0.008)", "<b>0.705 (0.008)</b>", "0.605 (0.008)"]
    for warning in ("convergence", "grid-edge", "uncallable"):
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
    for table in ("side-by-side", "table-1-1", "table-2-1"):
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


def test_categories_without_a_threshold_are_named(run):
    note = run.report(model={"threshold": math.nan}).text("uncallable")
    assert note.startswith("Nothing is called in 1 category")
    assert note.endswith("70% precision asked for: energy.")


def test_one_split_without_gaps_evalues_or_predictions(run):
    run.splits, run.gap, run.auc_with_hit = 1, math.nan, math.nan
    page = run.report()
    assert page.cells("table-1-1")[0] == ["0.700", "<b>0.790</b>", "+0.090"]
    assert "allows no test" in page.text("findings")
    assert "no unlabelled proteins" in page.text("findings")
    assert "has no duality gap" in page.source
    assert "reached the tolerance" not in page.source
    assert "with a hit" not in page.text("summary")
    assert "its own probability must also reach 70%" in page.text("calibration")
    assert not re.search(r"\bnan\b", page.text("methods") + page.text("signs"))


@pytest.mark.parametrize(
    ("method", "drawn"),
    [
        ("sign_constrained", ["auc_by_lambda_1_01.svg", "roc_1_01.svg"]),
        ("vote", ["roc_1_01.svg"]),
        ("ensemble", ["reliability.svg", "roc_1_01.svg"]),
    ],
)
def test_a_single_method(run, method, drawn):
    run.aucs = {method: (0.7, 0.8)}
    page = run.report()
    assert "the only method evaluated, had a mean AUC of 0.750" in page.text("findings")
    assert "sign constraints" not in page.text("findings")
    assert ("have not been checked" in page.text("calibration")) == (method != "ensemble")
    assert figure_names(run) == drawn


def test_names_are_text_everywhere(run):
    names = ["=é $x^$ ../a", "</script><script>"]
    run.names = dict(zip(["1.10", "=1"], names, strict=True))
    run.sources, run.dataset = ("../<i>", "$_$"), "<script>"
    run.predictions = [Prediction("</script>", "=1", names[1], 0.5)]
    page = run.report()
    assert f"{names[0]} 1.10" in page.text("table-1-2")
    assert "With log features of ../<i>, the sign" in page.text("findings")
    assert "<i>" not in page.source
    assert page.source.count("<script") == page.source.count("</script") == 3
    data = json.loads(page.markup("prediction-data"))
    assert data["categories"] == [["1.10", names[0]], ["=1", names[1]]]
    assert all(re.fullmatch(r"\w+\.svg", name) for name in figure_names(run))
    assert set(names) <= set(
        ElementTree.parse(run.folder / "figures/roc_2_01.svg").getroot().itertext()
    )


def test_the_page_is_self_contained_and_repeatable(run):
    run.predictions = [predicted("P1", 0.9)]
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
    assert (page.source.count("<img"), len(figure_names(run))) == (4, 5)
    assert "from roc_1_05.svg on" in page.text("methods")


def test_a_long_table_keeps_calls_and_the_most_probable(run, monkeypatch):
    monkeypatch.setattr(predictions, "MAX_ROWS", 3)
    monkeypatch.setattr(results, "CHUNK_ROWS", 2)
    run.predictions = [predicted(f"P{n}", n / 10, call=n == 2) for n in range(1, 8)]
    page = run.report()
    data = json.loads(page.markup("prediction-data"))
    assert [protein for protein, _ in data["proteins"]] == ["P7", "P6", "P2"]
    assert "3 of the 7 predictions" in page.text("capped")
    assert "Of 7 proteins to annotate, 1 got" in page.text("findings")


def test_evidence_survives_packing(run):
    evidence = Witness("-a (b); c", True, 512, 3e-55, 1.5), Witness("T2", False, 0.25, None, -0.02)
    run.predictions = [predicted("P1", 0.9, evidence=evidence)]
    data = json.loads(run.report().markup("prediction-data"))
    assert [protein for protein, _ in data["proteins"]] == ["P1", "-a (b); c", "T2"]
    assert data["rows"][0][-1] == [[1, 1, "512", "3e-55", 1.5], [2, 0, "0.25", "", -0.02]]

"""The table of predictions, in a real browser without a network."""

import os
import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from signpair.prediction.evidence import Prediction, Witness

FLAGS = ["--disable-gpu", "--disable-quic"]  # Playwright itself turns off background networking
MARKUP = "</script><script>throw 1</script>"


@pytest.fixture
def tab():
    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    if not chromium:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("No chromium on PATH.")
    is_root = hasattr(os, "geteuid") and os.geteuid() == 0  # the sandbox cannot start as root
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(
            executable_path=chromium, args=FLAGS, chromium_sandbox=not is_root
        )
        yield browser.new_page(offline=True)
        browser.close()


def test_predictions_can_be_searched_filtered_and_sorted(run, tab):
    run.names["NA"] = MARKUP
    run.descriptions = {"P7": "CDC28 protéine kinase", "T1": MARKUP}
    evidence = (Witness("T1", True, 512, 3e-55, 1.5),)
    run.predictions = [
        *(Prediction(f"P{n}", "01", "", n / 50, n >= 38, evidence, True) for n in range(1, 41)),
        Prediction("Q1", "NA", "", 0.99, True),
        Prediction("Q2", "NA", "", note="empty sequence"),
    ]
    run.report()
    problems, requests = [], []
    tab.on("pageerror", lambda error: problems.append(error))
    tab.on("console", lambda message: problems.append(message.text))
    tab.on("request", lambda request: requests.append(request.url))
    address = (run.folder / "report.html").as_uri()
    tab.goto(address)
    rows, status = tab.locator(".prediction"), tab.locator("#status")
    proteins = rows.locator(".protein")

    expect(status).to_have_text("1 to 15 of 42")
    expect(proteins.first).to_have_text("Q1")
    tab.click("#next")
    expect(proteins.first).to_have_text("P26")

    tab.fill("#search", "PROTEINE energy")
    expect(proteins).to_have_text(["P7 CDC28 protéine kinase"])
    rows.get_by_role("button").click()
    expect(tab.locator(".evidence tbody td")).to_have_text(
        [f"T1 {MARKUP}", "yes", "512", "3e-55", "+1.500"]
    )
    tab.fill("#search", "absent")
    expect(status).to_have_text("No predictions match")
    tab.fill("#search", "")

    tab.check("#calls-only")
    expect(proteins).to_have_text(["Q1", "P40", "P39", "P38"])
    tab.click("[data-sort=protein]")
    expect(proteins).to_have_text(["P38", "P39", "P40", "Q1"])
    tab.click("[data-sort=protein]")
    expect(proteins).to_have_text(["Q1", "P40", "P39", "P38"])
    tab.uncheck("#calls-only")

    tab.select_option("#category", label=MARKUP)
    expect(proteins).to_have_text(["Q2", "Q1"])
    expect(rows.first).to_contain_text("empty sequence")

    assert tab.evaluate("[...document.images].map(i => i.naturalWidth > 0)") == [True] * 3
    assert problems == []
    assert [url for url in requests if not url.startswith("data:")] == [address]

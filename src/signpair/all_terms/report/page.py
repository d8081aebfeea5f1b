"""Gathers the sections of the page."""

from pathlib import Path

from signpair.all_terms.aspect import SPECIFIC, Aspect
from signpair.all_terms.report.browser import (
    add_labelled,
    add_queries,
    add_unlabelled,
    empty_browser,
)
from signpair.all_terms.report.calls import Calls
from signpair.all_terms.report.coverage import Coverage
from signpair.all_terms.report.figures import calibration_picture, curve_picture
from signpair.all_terms.report.protocol import provenance
from signpair.all_terms.report.quality import METHODS, Quality, network_gains
from signpair.report.reliability import reliability_sentence
from signpair.report.run import Run
from signpair.report.shell import write_page


def write_report(run: Run, folder: Path) -> None:
    """Write report.html and its figures into `folder`."""
    aspects = [Aspect(run.labels, group) for group in run.labels.groups]
    browser = empty_browser(run, aspects)
    # The queries come first, so that they get the browser's room first.
    queries = Calls.of(add_queries(browser, run), run.labels)
    unlabelled = Calls.of(add_unlabelled(browser, run), run.labels)
    add_labelled(browser, run)
    coverages = [
        Coverage.of("queries", queries, aspects),
        Coverage.of("unlabelled", unlabelled, aspects),
    ]
    qualities = Quality.by_aspect(run, aspects)
    curves = [curve_picture(quality, n, run.precision) for n, quality in enumerate(qualities, 1)]
    calibrations = [calibration_picture(quality, n) for n, quality in enumerate(qualities, 1)]
    write_page(
        "signpair.all_terms.report",
        run,
        [*curves, *calibrations],
        folder,
        coverages=[coverage for coverage in coverages if coverage.calls.proteins],
        qualities=qualities,
        curves=curves,
        calibrations=calibrations,
        reliability_sentence=reliability_sentence,
        networks=network_gains(run) if run.dataset.networks else None,
        browser=browser,
        provenance=provenance(run),
        methods=METHODS,
        rare=SPECIFIC,
    )

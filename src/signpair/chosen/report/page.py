"""Gathers the sections of the page."""

from pathlib import Path

from signpair.chosen.report import auc_tables, diagnostics, headline
from signpair.chosen.report.browser import add_labelled, empty_browser
from signpair.chosen.report.calls import HeldOutCalls, confusion
from signpair.chosen.report.comparison import best_method, network_gains, sign_effects, verdict
from signpair.chosen.report.figures import draw_pictures
from signpair.chosen.report.held_out import HeldOut
from signpair.chosen.report.predictions import Predictions
from signpair.chosen.report.protocol import fits, provenance
from signpair.chosen.report.published import Published
from signpair.chosen.report.results import Results, method_of
from signpair.methods import ENSEMBLE, METHODS
from signpair.report.reliability import reliability_picture
from signpair.report.run import Run
from signpair.report.shell import write_page


def write_report(run: Run, folder: Path) -> None:
    """Write report.html and its figures into `folder`.

    The tables `calibration` and `reliability` must be filled, whatever `methods` says.
    """
    results, held_out = Results.read(run), HeldOut.read(run)
    browser = empty_browser(run)
    predictions = Predictions.read(run, browser)
    add_labelled(browser, run, held_out)
    pictures, reliability = draw_pictures(results), reliability_picture(results.reliability)
    tested, effects = HeldOutCalls.of(results), sign_effects(results)
    write_page(
        "signpair.chosen.report",
        run,
        [reliability, *pictures.all_sheets()],
        folder,
        results=results,
        tested=tested,
        quality=headline.quality(tested, results, run.precision),
        discoveries=headline.discoveries(predictions, run.labels),
        reliability=reliability,
        confusion=confusion(run.labels, held_out),
        predictions=predictions,
        browser=browser,
        held_out=held_out,
        networks=network_gains(run) if run.dataset.networks else None,
        provenance=provenance(run, results),
        fits=fits(results, run.config),
        effects=effects,
        verdict=verdict(effects),
        best_method=best_method(results),
        published=Published.beside(run, results),
        pictures=pictures,
        side_by_side=auc_tables.side_by_side(results),
        paper_tables=auc_tables.paper_tables(results),
        missed_fits=diagnostics.missed_fits(results, run.config.solver.tol),
        lacks_gaps=diagnostics.lacks_gaps(results),
        optima=list(diagnostics.optima(results)),
        significance=auc_tables.SIGNIFICANCE,
        ensemble=ENSEMBLE,
        method_table=METHODS,
        method_of=method_of,
    )

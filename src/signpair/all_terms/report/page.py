"""Gathers the sections of the page."""

from pathlib import Path

from signpair.all_terms.aspect import SPECIFIC, Aspect
from signpair.all_terms.report.calls import Calls
from signpair.all_terms.report.coverage import Coverage
from signpair.all_terms.report.figures import calibration_picture, curve_picture
from signpair.all_terms.report.packing import Packer
from signpair.all_terms.report.quality import METHODS, Quality
from signpair.report.citations import citations
from signpair.report.provenance import Provenance
from signpair.report.reliability import reliability_sentence
from signpair.report.run import Run, read_results
from signpair.report.shell import write_page


def write_report(run: Run, folder: Path) -> None:
    aspects = [Aspect(run.labels, group) for group in run.labels.groups]
    packer, coverages = Packer(run.labels, aspects, run.precision), []
    for path, own in ((run.queries, False), (run.unlabelled, True)):  # queries get the room first
        calls = Calls.of(packer.passing(read_results(path), own=own), run.labels)
        if calls.proteins:
            coverages.append(Coverage.of(calls, aspects, own=own))
    qualities = Quality.of_each(run, aspects)
    curves = [curve_picture(each, n, run.precision) for n, each in enumerate(qualities, 1)]
    calibrations = [calibration_picture(each, n) for n, each in enumerate(qualities, 1)]
    write_page(
        "signpair.all_terms.report",
        run,
        [*curves, *calibrations],
        folder,
        coverages=coverages,
        qualities=qualities,
        curves=curves,
        calibrations=calibrations,
        reliability_sentence=reliability_sentence,
        packer=packer,
        provenance=Provenance(run),
        citations=citations(run.config, []),
        methods=METHODS,
        rare=SPECIFIC,
    )

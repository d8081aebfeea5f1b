"""The figures that compare methods: ROC curves, and AUC against lambda."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import pandas as pd
from matplotlib.axes import Axes

from signpair.chosen.report.results import Results, select
from signpair.methods import ALL_SOURCES, NO_FEATURES, MethodKey
from signpair.report import drawing
from signpair.report.drawing import Picture
from signpair.report.wording import capitalised, method_name, source_name

PANELS_PER_SHEET = 12
MAX_LAMBDA_TICKS = 6


class Pictures(NamedTuple):
    """Each field has a list of sheets for each source. A sheet has a panel for each category."""

    roc: list[list[Picture]]
    by_lambda: list[list[Picture]]

    def all_sheets(self) -> Iterator[Picture]:
        for sheets in self.roc + self.by_lambda:
            yield from sheets


class Chart(NamedTuple):
    """A chart is a kind of panel, with the start of its files' names and its axes' labels."""

    stem: str
    caption: str
    x: str
    y: str
    draw: Callable[[Axes, pd.DataFrame, list[MethodKey]], None]


def draw_pictures(results: Results) -> Pictures:
    roc = Chart("roc", "ROC curves", "False positive rate", "True positive rate", _roc_panel)
    by_lambda = Chart("auc_by_lambda", "AUC against λn", "λn", "AUC", _lambda_panel)
    with drawing.house_style():
        return Pictures(
            list(_series(roc, results.roc_curves, results)),
            list(_series(by_lambda, results.roc_by_lambda, results)),
        )


def _series(chart: Chart, table: pd.DataFrame, results: Results) -> Iterator[list[Picture]]:
    """Sources get sheets of their own, which keeps the lines in a panel few."""
    for number, source in enumerate(results.sources or [ALL_SOURCES], 1):
        of_source = table[table["source"].isin([source, ALL_SOURCES])]
        if not of_source.empty:
            suffix = f", {source_name(source)}" if len(results.sources) > 1 else ""
            named = chart._replace(stem=f"{chart.stem}_{number}", caption=chart.caption + suffix)
            yield list(_sheets(named, of_source, results))


def _sheets(chart: Chart, table: pd.DataFrame, results: Results) -> Iterator[Picture]:
    methods = [method for method in results.methods if not select(table, method).empty]
    keys = list(results.names)
    for number, start in enumerate(range(0, len(keys), PANELS_PER_SHEET), 1):
        shown = keys[start : start + PANELS_PER_SHEET]
        titles = [results.names[key] for key in shown]
        figure, panels = drawing.sheet(titles, chart.x, chart.y, len(methods))
        for key, panel in zip(shown, panels, strict=True):
            chart.draw(panel, table[table["category"] == key], methods)
        drawing.add_legend(figure)
        span = f", categories {start + 1} to {start + len(shown)}" if shown != keys else ""
        yield Picture(f"{chart.stem}_{number:02}.svg", chart.caption + span, drawing.svg(figure))


def _roc_panel(panel: Axes, curves: pd.DataFrame, methods: list[MethodKey]) -> None:
    drawing.unit_square(panel)
    for method in methods:
        curve = select(curves, method)
        _line(panel, [0, *curve["fpr"]], [0, *curve["tpr"]], method)


def _lambda_panel(panel: Axes, path: pd.DataFrame, methods: list[MethodKey]) -> None:
    for method in methods:
        points = select(path, method).sort_values("lambda_n")
        _line(panel, list(points["lambda_n"]), list(points["auc_mean"]), method, marker="o")
    grid = sorted(set(path["lambda_n"]))
    ticks = grid[:: 1 + (len(grid) - 1) // MAX_LAMBDA_TICKS]
    panel.set_xscale("log")
    panel.set_xticks(ticks, [f"{tick:g}" for tick in ticks])
    panel.minorticks_off()
    panel.locator_params(axis="y", nbins=4)
    panel.ticklabel_format(axis="y", useOffset=False)


def _line(panel: Axes, x: list[float], y: list[float], key: MethodKey, marker: str = "") -> None:
    name = capitalised(method_name(key.method))
    label = name if key.features == NO_FEATURES else f"{name}, {key.features}"
    panel.plot(x, y, label=label, marker=marker, **drawing.line_style(key))

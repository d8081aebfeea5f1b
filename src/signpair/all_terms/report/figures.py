"""Draws a small figure for each aspect, so that a narrow screen can stack them."""

from typing import Any

from matplotlib.figure import Figure

from signpair.all_terms.report.quality import METHODS, Quality
from signpair.report import drawing, wording
from signpair.report.drawing import Picture
from signpair.report.reliability import TICKS, reliability_picture

LINES: dict[str, dict[str, Any]] = {
    "ensemble": {"color": drawing.ACCENT, "linewidth": 2.2},
    "hit_share": {"color": "#d55e00", "linewidth": 1.3},
    "frequency": {"color": "#7c8891", "linewidth": 1.3, "linestyle": "--"},
}


def curve_picture(quality: Quality, number: int, threshold: float) -> Picture:
    with drawing.house_style():
        figure = Figure(figsize=(4, 3.8))
        figure.subplots_adjust(left=0.14, right=0.9, bottom=0.13, top=0.96)
        panel = figure.add_subplot(xlabel="Weighted recall", ylabel="Weighted precision")
        drawing.set_unit_axes(panel, TICKS)
        for method, title in METHODS.items():
            curve = quality.curves[quality.curves["method"] == method]
            points = curve[["recall_weighted", "precision_weighted"]].to_numpy()
            panel.plot(*points.T, label=title, **LINES[method])
            calls = points[curve["threshold"] >= threshold][:1]
            panel.plot(*calls.T, "o", color=LINES[method]["color"], ms=7, clip_on=False)
        panel.legend(loc="best")
        caption = f"Precision against recall: {wording.aspect_name(quality.name)}"
        return Picture(f"precision_recall_{number}.svg", caption, drawing.svg(figure))


def calibration_picture(quality: Quality, number: int) -> Picture:
    caption = f"Reliability of the probabilities: {wording.aspect_name(quality.name)}"
    return Picture(
        f"reliability_{number}.svg", caption, reliability_picture(quality.bins, "term").svg
    )

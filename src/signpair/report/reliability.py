"""Whether probabilities mean what they say, from the bins of tables/reliability.tsv."""

import pandas as pd
from matplotlib.figure import Figure

from signpair.report import drawing
from signpair.report.drawing import Picture

TICKS = (0, 0.2, 0.4, 0.6, 0.8, 1)
ENOUGH_PREDICTIONS = 100  # In a bin with fewer, the observed share is mostly noise.


def reliability_sentence(bins: pd.DataFrame, noun: str = "category") -> str:
    """Describe the worst bin, since the many predictions near 0 would flatter a mean."""
    full = bins[bins["predictions"] >= ENOUGH_PREDICTIONS]
    if not (full["bin_start"] >= 0.5).any():
        return "There were too few test predictions to tell whether high probabilities hold."
    worst = full.iloc[(full["probability"] - full["observed"]).abs().argmax()]
    return (
        f"The probabilities were furthest off around {worst['probability']:.2f},"
        f" where {worst['observed']:.0%} of proteins had the {noun}."
    )


def reliability_picture(bins: pd.DataFrame, noun: str = "category") -> Picture:
    with drawing.house_style():
        figure = Figure(figsize=(4, 3.8))
        figure.subplots_adjust(left=0.14, right=0.9, bottom=0.13, top=0.96)
        panel = figure.add_subplot(
            xlabel="Predicted probability", ylabel=f"Share that had the {noun}"
        )
        drawing.unit_square(panel, TICKS)
        points = bins[["probability", "observed"]].to_numpy()
        is_full = (bins["predictions"] >= ENOUGH_PREDICTIONS).to_numpy()
        for some, fill in ((points[is_full], drawing.ACCENT), (points[~is_full], "white")):
            panel.plot(*some.T, "o", color=drawing.ACCENT, mfc=fill, ms=6, clip_on=False)
        for (x, y), count in zip(points, bins["predictions"], strict=True):
            panel.annotate(f"{count:,}", (x, y), (6, -3), textcoords="offset points", fontsize=7.5)
        return Picture("reliability.svg", "Reliability of the probabilities", drawing.svg(figure))

"""The look of the figures: one style, sheets of small panels, and repeatable SVG."""

import io
import math
import textwrap
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any, NamedTuple

import matplotlib.style
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import FixedLocator

from signpair.methods import METHODS, MethodKey

INK, FAINT, ACCENT = "#22303a", "#c5ccd1", "#00659e"  # These are the colours of report.css.
DASHES = {"cosine": "--", "identity": ":"}  # by feature map
STYLE = {
    "svg.fonttype": "none",  # The viewer's fonts cover more scripts than matplotlib's.
    "svg.hashsalt": "signpair",  # Without a salt, the ids are random.
    "text.parse_math": False,  # A name may hold "$".
    "font.sans-serif": ["Helvetica", "Arial", "Liberation Sans", "DejaVu Sans"],
    "font.size": 9,
    "text.color": INK,
    "axes.titlesize": 9.5,
    "axes.titley": 1.0,  # Placing titles automatically is slow.
    "axes.edgecolor": FAINT,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "xtick.color": FAINT,
    "ytick.color": FAINT,
    "xtick.labelcolor": INK,
    "ytick.labelcolor": INK,
    "lines.markersize": 3,
    "legend.frameon": False,
}

COLUMNS = 4
TITLE_WIDTH = 32  # characters
WIDTH, PANEL_HEIGHT, LEGEND_ROW = 10.0, 2.35, 0.2  # inches


class Picture(NamedTuple):
    file: str
    caption: str
    svg: bytes


@contextmanager
def house_style() -> Iterator[None]:
    with matplotlib.style.context(["default", STYLE]), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing from font")
        yield


def line_style(key: MethodKey) -> dict[str, Any]:
    method = METHODS.get(key.method)
    return {
        "color": method.colour if method else INK,
        "linestyle": DASHES.get(key.features, method.dashes if method else "-"),
        # The conventional SVM is wider, so that it shows under the sign-constrained one.
        "linewidth": 2.2 if method and method.has_features and not method.member else 1.2,
    }


def unit_square(panel: Axes, ticks: Sequence[float] = (0, 0.5, 1)) -> None:
    """Draw the diagonal, between axes that run from 0 to 1."""
    panel.plot([0, 1], [0, 1], color=FAINT, linewidth=0.8)
    set_unit_axes(panel, ticks)


def set_unit_axes(panel: Axes, ticks: Sequence[float]) -> None:
    """Let both axes run from 0 to 1. A locator is faster than `set_xticks`, which builds ticks."""
    panel.set_xlim(0, 1)
    panel.set_ylim(0, 1.01)
    panel.xaxis.set_major_locator(FixedLocator(ticks))
    panel.yaxis.set_major_locator(FixedLocator(ticks))


def sheet(titles: Sequence[str], x: str, y: str, lines: int) -> tuple[Figure, list[Axes]]:
    """Make a panel for each title, below room for a legend. Fixed margins spare a slow layout."""
    rows = math.ceil(len(titles) / COLUMNS)
    top, bottom = 0.55 + LEGEND_ROW * math.ceil(lines / COLUMNS), 0.55
    height = top + rows * PANEL_HEIGHT - 0.7 + bottom
    figure = Figure(figsize=(WIDTH, height))
    margins = {"left": 0.07, "right": 0.98, "top": 1 - top / height, "bottom": bottom / height}
    grid = figure.add_gridspec(rows, COLUMNS, wspace=0.27, hspace=0.45, **margins)
    panels = [figure.add_subplot(grid[n], title=_fitted(title)) for n, title in enumerate(titles)]
    for panel in panels[::COLUMNS]:
        panel.set_ylabel(y)
    for panel in panels[-COLUMNS:]:
        panel.set_xlabel(x)
    return figure, panels


def add_legend(figure: Figure) -> None:
    lines = {
        label: line
        for panel in figure.axes
        for line, label in zip(*panel.get_legend_handles_labels(), strict=True)
    }
    figure.legend(lines.values(), lines.keys(), loc="upper left", ncols=COLUMNS)


def svg(figure: Figure) -> bytes:
    stream = io.BytesIO()
    figure.savefig(
        stream, format="svg", metadata=dict.fromkeys(["Date", "Creator", "Type", "Format"])
    )
    return stream.getvalue()


def _fitted(title: str) -> str:
    """Fit a title on two lines. A long one loses its middle, since terms differ at either end.

    >>> _fitted("positive regulation of nucleobase-containing compound metabolic process")
    'positive regulation of\\n…ing compound metabolic process'
    """
    # XML does not allow control codes.
    printable = "".join(c if c.isprintable() else " " for c in title)
    lines = textwrap.wrap(printable, TITLE_WIDTH)
    if len(lines) > 2:
        lines = [lines[0], "…" + " ".join(lines[1:])[2 - TITLE_WIDTH :]]
    return "\n".join(lines)

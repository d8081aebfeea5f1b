"""The look of the benchmarks' plots, and where they go."""

from matplotlib.figure import Figure

from benchmarks.shared import ROOT

FOLDER = ROOT / "benchmarks/figures"


def panels(rows, columns, **options):
    figure = Figure(figsize=(3 * columns + 0.5, 2.5 * rows + 0.6), layout="constrained")
    axes = figure.subplots(rows, columns, squeeze=False, **options)
    for panel in axes.flat:
        panel.spines[["top", "right"]].set_visible(False)
        panel.grid(alpha=0.25)
    return figure, axes


def save(figure, name, xlabel, ylabel):
    """Add shared axis labels and the first panel's legend, and write the figure to FOLDER."""
    handles, labels = figure.axes[0].get_legend_handles_labels()
    figure.legend(handles, labels, loc="outside upper center", ncols=len(labels), frameon=False)
    figure.supxlabel(xlabel, fontsize="medium")
    figure.supylabel(ylabel, fontsize="medium")
    FOLDER.mkdir(parents=True, exist_ok=True)
    figure.savefig(FOLDER / f"{name}.png", dpi=80)

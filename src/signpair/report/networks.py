"""The table of what the networks add. Each page names its own measures and groups of proteins."""

from collections.abc import Mapping
from typing import NamedTuple

import pandas as pd


class NetworkRow(NamedTuple):
    title: str
    share: float | None  # of the held-out proteins, if the row is a subset of them
    pairs: list[tuple[float, float]]  # Each measure is given with networks, and then without.


class NetworkGains(NamedTuple):
    heading: str  # of the first column
    measures: list[str]
    trials: dict[str, list[NetworkRow]]  # by the annotations that were used
    remark: str


def arrange_gains(
    table: pd.DataFrame, by: str, heading: str, measures: Mapping[str, str], remark: str = ""
) -> NetworkGains:
    """Arrange tables/networks.tsv with a row for each value in the column `by`.

    `measures` maps the columns that are shown to their titles.
    """
    trials: dict[str, list[NetworkRow]] = {}
    for (annotations, title), methods in table.groupby(["annotations", by], sort=False):
        uses_networks = methods["method"] == "ensemble"
        with_networks, without = methods[uses_networks].iloc[0], methods[~uses_networks].iloc[0]
        pairs = [(with_networks[measure], without[measure]) for measure in measures]
        row = NetworkRow(str(title), with_networks.get("share"), pairs)
        trials.setdefault(str(annotations), []).append(row)
    return NetworkGains(heading, list(measures.values()), trials, remark)

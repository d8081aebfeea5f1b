"""Predictions as lines of text."""

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import fields

from signpair.prediction.evidence import Prediction, Witness
from signpair.tsv import line

COLUMNS = [field.name for field in fields(Prediction)]

_TERM = re.compile(r"\w+:\S+")


def tsv_lines(predictions: Iterable[Prediction]) -> Iterator[str]:
    yield line(COLUMNS)
    for prediction in predictions:
        row = vars(prediction) | {"evidence": "; ".join(map(_described, prediction.evidence))}
        yield line(row[column] for column in COLUMNS)


def cafa_lines(predictions: Iterable[Prediction], terms: Mapping[str, str]) -> Iterator[str]:
    """Protein, term and score. `terms` are by category. CAFA's scores lie in (0, 1]."""
    for prediction in predictions:
        score = round(prediction.probability or 0, 3)
        if score and prediction.category in terms:
            yield f"{prediction.protein}\t{terms[prediction.category]}\t{score:.3f}\n"


def is_term(label: str) -> bool:
    """
    >>> is_term("GO:0007049"), is_term("protein fate")
    (True, False)
    """
    return bool(_TERM.fullmatch(label))


def _described(witness: Witness) -> str:
    """
    >>> _described(Witness("YBR160W", True, 512.0, 3.21e-55, 1.5))
    'YBR160W (positive, score=512, evalue=3.2e-55, contribution=+1.5)'
    """
    label = "positive" if witness.positive else "negative"
    evalue = "" if witness.evalue is None else f" evalue={witness.evalue:.2g},"
    return (
        f"{witness.id} ({label}, score={witness.score:.7g},{evalue}"
        f" contribution={witness.contribution:+.6g})"
    )

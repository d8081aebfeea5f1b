"""From the `signs` that a user writes to the array that the solvers take."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from signpair.arrays import Ints
from signpair.errors import InputError, suggest


def sign_matrix(signs: Any, shape: tuple[int, int], feature_names: Sequence[str] | None) -> Ints:
    """Return a sign for each entry of `coef_`. A single row of signs holds for every class.

    >>> sign_matrix({"age": -1}, (1, 3), ["dose", "age", "height"])
    array([[ 0, -1,  0]], dtype=int8)
    """
    if signs is None:
        return np.zeros(shape, np.int8)
    if isinstance(signs, pd.DataFrame):
        raise InputError("signs cannot be a DataFrame. Give an array, or a dict by column name.")
    if hasattr(signs, "items") and not _is_unnamed_series(signs):
        return _by_name(signs, shape, feature_names)
    array = _checked(signs)
    if array.shape not in (shape, shape[1:]):
        per_class = f", or have shape {shape} to differ by class" if shape[0] > 1 else ""
        raise InputError(
            f"signs has shape {array.shape}, but X has {shape[1]} features. "
            f"It must have one entry for each feature{per_class}."
        )
    return np.broadcast_to(array, shape).copy()


def _is_unnamed_series(signs: Any) -> bool:
    return isinstance(signs, pd.Series) and signs.index.equals(pd.RangeIndex(len(signs)))


def _by_name(signs: Any, shape: tuple[int, int], feature_names: Sequence[str] | None) -> Ints:
    if feature_names is None:
        raise InputError("signs by name need X to be a DataFrame whose column names are strings.")
    columns = {name: h for h, name in enumerate(feature_names)}
    matrix = np.zeros(shape, np.int8)
    for name, sign in signs.items():
        if name not in columns:
            hint = suggest(str(name), columns)
            raise InputError(f"signs names {name!r}, which is not a column of X. {hint}")
        array = _checked(sign)
        if array.shape not in ((), shape[:1]):
            per_class = f", or one for each of the {shape[0]} classes" if shape[0] > 1 else ""
            raise InputError(f"signs[{name!r}] is {sign!r}, but must be one sign{per_class}.")
        matrix[:, columns[name]] = array
    return matrix


def _checked(signs: Any) -> Ints:
    array = np.asarray(signs)
    if (wrong := array[~np.isin(array, (-1, 0, 1))]).size:
        raise InputError(
            f"signs holds {wrong.tolist()[0]!r}, but a sign must be +1 (weight >= 0), "
            "-1 (weight <= 0) or 0 (free)."
        )
    return array.astype(np.int8)

"""Checks of an estimator's parameters and sample weights. scikit-learn keeps its own private."""

import math
from collections.abc import Callable, Collection, Mapping
from numbers import Integral, Number, Real
from typing import Any, NamedTuple

import numpy as np
from sklearn.utils import check_array

from signpair.arrays import Floats
from signpair.errors import InputError


class ParameterError(InputError, TypeError):
    """Both a ValueError and a TypeError, like the error of scikit-learn's own estimators."""


class Rule(NamedTuple):
    wanted: str
    accepts: Callable[[Any], bool]


def number_below(limit: float, wanted: str) -> Rule:
    return Rule(wanted, lambda value: isinstance(value, Real) and 0 <= float(value) < limit)


def one_of(names: Collection[str]) -> Rule:
    wanted = f"one of {', '.join(map(repr, names))}"
    return Rule(wanted, lambda value: isinstance(value, str) and value in names)


def either(*rules: Rule) -> Rule:
    wanted = ", or ".join(rule.wanted for rule in rules)
    return Rule(wanted, lambda value: any(rule.accepts(value) for rule in rules))


def instance_of(kind: Any, wanted: str) -> Rule:
    return Rule(wanted, lambda value: isinstance(value, kind))


NONE = instance_of(type(None), "None")
BOOLEAN = instance_of(bool | np.bool_, "True or False")
NAME = instance_of(str, "a string")
NOT_NEGATIVE = number_below(math.inf, "a finite number of 0 or more")
POSITIVE = Rule("a finite number above 0", lambda value: NOT_NEGATIVE.accepts(value) and value > 0)
COUNT = Rule("an int of 1 or more", lambda value: isinstance(value, Integral) and int(value) >= 1)
RANDOM_STATE = either(
    Rule("an int from 0 to 2**32 - 1", lambda v: isinstance(v, Integral) and 0 <= int(v) < 2**32),
    instance_of(np.random.RandomState, "a RandomState"),
    NONE,
)


def check_parameters(estimator: object, rules: Mapping[str, Rule]) -> None:
    for name, rule in rules.items():
        if not rule.accepts(value := getattr(estimator, name)):
            raise ParameterError(
                f"The {name!r} parameter of {type(estimator).__name__} must be {rule.wanted}. "
                f"Got {value!r} instead."
            )


def sample_weights(sample_weight: Any, n_samples: int) -> Floats:
    """Return a weight for each sample, (n_samples,), from None, one number or an array."""
    if sample_weight is None:
        return np.ones(n_samples)
    if isinstance(sample_weight, Number):
        sample_weight = np.full(n_samples, sample_weight)
    weights: Floats = check_array(
        sample_weight, ensure_2d=False, dtype=np.float64, order="C", input_name="sample_weight"
    )
    if weights.shape != (n_samples,):
        raise InputError(
            f"sample_weight has shape {weights.shape}, but X has {n_samples} rows. "
            "Give one weight for each row."
        )
    if weights.min() < 0 or not weights.any():
        raise InputError("Sample weights must not be negative, and must not all be zero.")
    return weights

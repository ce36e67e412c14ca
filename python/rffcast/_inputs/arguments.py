"""From Python's keyword arguments to the core's option types."""

import numbers
from collections.abc import Mapping, Sized
from typing import Any, Literal, TypeAlias, TypeVar

import numpy as np
from numpy.typing import ArrayLike

from rffcast import _core
from rffcast._inputs.arrays import Floats, Matrix, as_labels, as_matrix, as_weights

Gamma: TypeAlias = float | ArrayLike | Literal["scale"]
Features: TypeAlias = Literal["cos_sin", "random_phase", "relu", "sign", "erf"]
RandomState: TypeAlias = int | np.random.Generator | np.random.RandomState | None

COSINES = ("cos_sin", "random_phase")  # for the other features, the centre of the rows is part of the model

_Choice = TypeVar("_Choice")


def choice(value: Any, name: str, options: Mapping[str, _Choice]) -> _Choice:
    if not isinstance(value, str) or value not in options:
        raise ValueError(f"{name} is {value!r}, but must be one of {', '.join(map(repr, options))}")
    return options[value]


def number(value: Any, name: str, rule: str = "a number") -> float:
    if isinstance(value, np.ndarray) and value.ndim == 0:
        value = value.item()
    if not isinstance(value, numbers.Real):
        raise ValueError(f"{name} is {value!r}, but must be {rule}")
    return float(value)


def whole(value: Any, name: str) -> int:
    """Counts past 2^62 are cut to it, which the core refuses for its size."""
    real = number(value, name, "a whole number")
    if not real.is_integer():
        raise ValueError(f"{name} is {value!r}, but must be a whole number")
    return max(min(int(real), 2**62), -(2**62))


def flag(value: Any, name: str) -> bool:
    if not isinstance(value, numbers.Integral | np.bool_) or value not in (0, 1):
        raise ValueError(f"{name} is {value!r}, but must be True or False")
    return bool(value)


def seed(random_state: RandomState) -> int:
    if random_state is None or isinstance(random_state, np.random.Generator | np.random.RandomState):
        return int.from_bytes((random_state or np.random.default_rng()).bytes(4), "little")
    if not isinstance(random_state, numbers.Integral) or not 0 <= random_state < 2**64:
        raise ValueError(
            f"random_state is {random_state!r}, but must be None, a generator or an integer from 0 to 2^64"
        )
    return int(random_state)


def resolve_gamma(gamma: Gamma, X: Matrix, weights: Floats | None = None) -> _core.Gamma:
    if isinstance(gamma, str) and gamma == "scale":
        return _core.Gamma(_core.scale_gamma(X, weights))
    if isinstance(gamma, Sized) and not isinstance(gamma, str) and getattr(gamma, "ndim", 1) > 0:
        return _core.Gamma.of_array(as_matrix(gamma, "gamma", vector=True))
    return _core.Gamma(number(gamma, "gamma", "a positive number, a vector, a matrix or 'scale'"))


def plain_gamma(gamma: _core.Gamma) -> float | Floats:
    if gamma.is_number:
        return float(gamma.values[0, 0])
    return gamma.values.flatten() if 1 in gamma.values.shape else gamma.values.copy()


def model_options(
    X: Matrix,
    gamma: Gamma,
    features: Features,
    fit_intercept: bool,
    sample_weight: Any,
    center: bool = True,
    groups: Any = None,
) -> _core.ModelOptions:
    weights = as_weights(sample_weight, X.shape[0])
    return _core.ModelOptions(
        resolve_gamma(gamma, X, weights),
        choice(features, "features", _core.Features.__members__),
        flag(fit_intercept, "fit_intercept"),
        weights,
        flag(center, "center"),
        None if groups is None else as_labels(groups, X.shape[0]),
    )

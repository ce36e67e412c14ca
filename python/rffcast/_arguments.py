"""From Python's keyword arguments to the core's option types."""

import numbers
from enum import Enum
from typing import Any, Literal, NamedTuple, TypeAlias, TypeVar

import numpy as np

from rffcast import _core
from rffcast._arrays import Floats, as_weights

Gamma: TypeAlias = float | Literal["scale"]
Features: TypeAlias = Literal["cos_sin", "random_phase"]
RandomState: TypeAlias = int | np.random.Generator | np.random.RandomState | None

_Choice = TypeVar("_Choice", bound=Enum)
_MOST_VALUES = 10**7  # on one axis


def choice(value: Any, name: str, options: type[_Choice]) -> _Choice:
    if not isinstance(value, str) or value not in options.__members__:
        raise ValueError(f"{name} is {value!r}, but must be one of {', '.join(map(repr, options.__members__))}")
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


def resolve_gamma(gamma: Gamma, X: Floats, weights: Floats | None = None) -> float:
    if isinstance(gamma, str) and gamma == "scale":
        return _core.scale_gamma(X, weights)
    return number(gamma, "gamma", "a positive number or 'scale'")


def model_options(
    X: Floats, gamma: Gamma, features: Features, fit_intercept: bool, sample_weight: Any, center: bool = True
) -> _core.ModelOptions:
    weights = as_weights(sample_weight, len(X))
    return _core.ModelOptions(
        resolve_gamma(gamma, X, weights),
        choice(features, "features", _core.Features),
        flag(fit_intercept, "fit_intercept"),
        weights,
        flag(center, "center"),
    )


class Axis(NamedTuple):
    """The sizes or the penalties of a call, under the name that the caller chose."""

    name: str
    values: Floats
    is_scalar: bool

    @classmethod
    def of(cls, **either: Any) -> "Axis":
        given = [(name, values) for name, values in either.items() if values is not None]
        if len(given) != 1:
            raise ValueError(f"give exactly one of {' and '.join(either)}; got {'both' if given else 'neither'}")
        name, values = given[0]
        if (count := len(values) if isinstance(values, range) else np.size(values)) > _MOST_VALUES:
            raise MemoryError(f"{name} has {count} values, but forecast and simulate take at most {_MOST_VALUES}")
        array = np.asarray(values)
        if array.ndim > 1:
            raise ValueError(f"{name} has shape {array.shape}, but must be a number or a flat sequence of numbers")
        if array.dtype.kind not in "iuf":
            array = np.reshape([number(value, name) for value in array.ravel().tolist()], array.shape)
        return cls(name, array.astype(np.float64).ravel(), array.ndim == 0)


class Axes(NamedTuple):
    size: Axis
    penalty: Axis

    @classmethod
    def of(cls, N: Any, n_components: Any, lam: Any, alpha: Any) -> "Axes":
        return cls(Axis.of(N=N, n_components=n_components), Axis.of(lam=lam, alpha=alpha))

    def for_core(self) -> tuple[_core.Sizes, _core.Penalties]:
        return (
            _core.Sizes(self.size.values.tolist(), self.size.name == "n_components"),
            _core.Penalties(self.penalty.values.tolist(), self.penalty.name == "alpha"),
        )

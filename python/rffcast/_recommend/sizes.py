"""Choosing the size and alpha on all the rows, by Problem.estimate."""

import itertools
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from rffcast import _core
from rffcast._inputs.arrays import Floats, is_sparse
from rffcast._inputs.axes import Axes
from rffcast._problem import Problem
from rffcast._recommend.clock import Clock
from rffcast._recommend.rows import RIDGES, Rows
from rffcast._recommend.scale import rounded
from rffcast._recommend.search import Found
from rffcast._recommend.ties import LEAST_TIE

FEWEST = 128  # below it, one draw of the features varies too much
_SIZE_RATIO = 2**0.25
_DECADES = np.arange(-11, 1.1, 0.25)  # of alpha over the total weight
_NARROWING_GAIN = 0.01  # the share that each step of gamma has to gain
_MOST_NARROWINGS = 4
_TRIAL_PILOT, _HASTY_PILOT = 1024, 512  # components to compare gammas by, and when the time is up
_HASTY_REACH = 4  # times the pilot: as far as that one is to be trusted
_BUDGET = 0  # one pilot gives every size
_BORNE_OUT = 0.12  # how far the forecast may be from the pilot, at three sizes in four
_WIDEST_MADE_DENSE = 2048  # columns of sparse rows, for a forecast
_FORECAST_RTOL = 1e-3


class Bounded(NamedTuple):
    value: Floats
    low: Floats
    high: Floats

    def with_value(self, value: Floats) -> "Bounded":
        return Bounded(value, np.minimum(self.low, value), np.maximum(self.high, value))


class Curve(NamedTuple):
    """Each size at its own alpha; the last is infinite."""

    sizes: Floats
    alpha: Floats
    errors: dict[str, Bounded]  # "mse" and, of a classification, "error_rate"
    by_forecast: bool = False


def _ladder(largest: int) -> Floats:
    """Even sizes that rise to `largest`, and then infinity."""
    rungs = (2 * round(FEWEST * _SIZE_RATIO**k / 2) for k in itertools.count())
    return np.array([*itertools.takewhile(lambda size: size < largest, rungs), largest, np.inf])


class Sizer:
    def __init__(self, rows: Rows, found: Found, largest: int) -> None:
        ridges = 10 ** _DECADES[0.99 * found.least_ridge <= 10**_DECADES]
        self.surcharge = np.interp(np.log(ridges), np.log(RIDGES), found.surcharge)
        self.smooths = found.settled and not (is_sparse(rows.X) and rows.X.shape[1] > _WIDEST_MADE_DENSE)
        self.alphas, self.largest, self.seed = rounded(rows.total_weight * ridges), largest, rows.seed

    def _estimate(self, problem: Problem, sizes: Floats, pilot: int | None) -> _core.Estimate:
        axes = Axes.of(None, sizes, None, self.alphas)
        return problem._core.estimate(
            *axes.for_core(), self.seed, pilot, None, _BUDGET, problem._population, lambda _: None
        )

    def curve(self, problem: Problem, hasty: bool, like: Curve | None = None) -> Curve:
        """With `like`, at the alphas of that curve."""
        sizes = _ladder(min(self.largest, _HASTY_REACH * _HASTY_PILOT) if hasty else self.largest)
        raw = self._estimate(problem, sizes, _HASTY_PILOT if hasty else None)
        upper = np.nan_to_num(raw.mse_high * self.surcharge, nan=np.inf, posinf=np.inf)
        tied = upper <= (1 + LEAST_TIE) * upper.min(axis=1, keepdims=True)
        # The largest alpha is the tamest. But shrinking favours large, smooth classes, which costs more wrong rows
        # than the squared error shows.
        at = tied.argmax(axis=1) if raw.error_rate.size else len(self.alphas) - 1 - tied[:, ::-1].argmax(axis=1)
        at = at if like is None else self.alphas.searchsorted(like.alpha)
        points = np.arange(len(at)), at
        errors = {
            name: Bounded(*(getattr(raw, name + end)[points] for end in ("", "_low", "_high")))
            for name in ("mse", "error_rate")
            if getattr(raw, name).size
        }
        curve = Curve(sizes, raw.alpha[points], errors)
        return self._smoothed(problem, curve, at) if self.smooths else curve

    def _smoothed(self, problem: Problem, curve: Curve, at: NDArray[np.intp]) -> Curve:
        """On few rows the luck of single draws bends the curve. The forecast has none, and serves if they bear it out.

        A random phase takes one reduction, and the errors of cos-sin pairs are close to its own.
        """
        axes = Axes.of(None, curve.sizes, None, self.alphas[at.min() : at.max() + 1])
        if problem._core.data.model.features == _core.Features.cos_sin:
            problem = problem.with_kernel(features="random_phase")
        raw = problem._forecast(axes, _FORECAST_RTOL, "spectral", check=False)
        smooth = {name: getattr(raw, f"loo_{name}")[np.arange(len(at)), at - at.min()] for name in curve.errors}
        mse, real = smooth["mse"], curve.errors["mse"].value
        if not np.isfinite(mse).all() or np.quantile(np.abs(mse - real) - _BORNE_OUT * mse, 0.75) > 0:
            return curve
        errors = {name: error.with_value(smooth[name]) for name, error in curve.errors.items()}
        return curve._replace(errors=errors, by_forecast=True)

    def narrow(self, problem: Problem, gamma: Any, clock: Clock) -> Any:
        """More rows and features than the search had can afford a narrower kernel."""

        def error(candidate: Any) -> float:
            trial = self._estimate(problem.with_kernel(gamma=candidate), np.array([self.largest]), _TRIAL_PILOT)
            return float(np.nanmin(trial.mse))

        least = error(gamma) if clock.tick() else 0
        for _ in range(_MOST_NARROWINGS):
            if not clock.tick() or not (narrower := error(rounded(2 * gamma))) < (1 - _NARROWING_GAIN) * least:
                break
            gamma, least = rounded(2 * gamma), narrower
        return gamma

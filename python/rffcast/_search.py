"""Leave-one-out errors at one bandwidth, by forecast or by real models, and the walk over bandwidths."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from rffcast import _jobs
from rffcast._arguments import Axes, Features
from rffcast._arrays import Floats
from rffcast._problem import Problem

_FLAT = 1e-3  # a smaller relative gain is not worth another step, or less ridge
_FARTHEST = 24  # doublings of gamma from the start


class Profile(NamedTuple):
    """For each size, the best alpha and its leave-one-out error; infinite where every alpha gave NaN."""

    sizes: Floats
    alpha: Floats
    error: Floats

    @classmethod
    def of(cls, sizes: Sequence[float], alphas: Floats, errors: Floats) -> "Profile":
        """Of rising alphas that do equally well, the largest is the safest."""
        errors = np.where(np.isnan(errors), np.inf, errors)
        good = errors <= (1 + _FLAT) * errors.min(axis=1, keepdims=True)
        chosen = len(alphas) - 1 - good[:, ::-1].argmax(axis=1)
        return cls(np.array(sizes), alphas[chosen], errors[np.arange(len(errors)), chosen])

    def take(self, which: Any) -> "Profile":
        return Profile(*(part[which] for part in self))


def rounded(value: float) -> float:
    """Three digits are plenty for a gamma or an alpha, and print exactly."""
    return float(f"{value:.3g}")


@dataclass(frozen=True)
class Task:
    """The data and the model, apart from what is to be chosen."""

    X: Floats
    y: Floats
    features: Features
    fit_intercept: bool
    sample_weight: Floats | None
    seed: int

    def _problem(self, gamma: float, features: Features) -> Problem:
        options = {"fit_intercept": self.fit_intercept, "sample_weight": self.sample_weight}
        return Problem(self.X, self.y, gamma=gamma, features=features, **options)  # type: ignore[arg-type]

    def _tune(self, sizes: Sequence[float], errors: Callable[[Axes], Floats]) -> Profile:
        """alpha acts relative to the total weight. The range widens to what float64 allows if its edge is best."""
        total = len(self.X) if self.sample_weight is None else self.sample_weight.sum()
        for lowest in (-8, -12):
            alphas = np.array([rounded(total * 10**power) for power in np.arange(lowest, 2.1, 0.25)])
            profile = Profile.of(sizes, alphas, errors(Axes.of(None, sizes, None, alphas)))
            if (profile.alpha > alphas[0]).all():
                break
        return profile

    def forecast(self, gamma: float, sizes: Sequence[float]) -> Profile:
        """A random phase takes one reduction, and the errors of cos-sin pairs are close to its own."""
        problem = self._problem(gamma, "random_phase")
        return self._tune(sizes, lambda axes: problem._forecast(axes, 1e-4, "spectral", check=False).loo_mse)

    def reliable(self, gamma: float, points: Profile) -> list[bool]:
        problem = self._problem(gamma, "random_phase")
        axes = (Axes.of(None, size, None, alpha) for size, alpha in zip(points.sizes, points.alpha, strict=True))
        return [problem._forecast(point, 0.03).reliable.item() for point in axes]

    def simulate(self, gamma: float, sizes: Sequence[float], alpha: float | None = None) -> Profile:
        """Real models, on the features that RFFRidge draws from the same seed."""
        problem = self._problem(gamma, self.features)

        def errors(axes: Axes) -> Floats:
            return problem._simulate(axes, 1, self.seed).loo_mse

        if alpha is None:
            return self._tune(sizes, errors)
        return Profile.of(sizes, np.array([alpha]), errors(Axes.of(None, sizes, None, alpha)))


class Walk:
    """Looks for the gamma = start · 2^k at which the first of `sizes` has the least error."""

    def __init__(
        self,
        score: Callable[[float, Sequence[float]], Profile],
        sizes: Sequence[float],
        start: float,
        workers: int,
        tick: Callable[[], None],
    ) -> None:
        self._score, self._sizes, self._start, self._workers, self._tick = score, sizes, start, workers, tick
        self.profiles: dict[int, Profile] = {}

    def _visit(self, steps: Iterable[int]) -> None:
        new = [k for k in steps if k not in self.profiles and abs(k) <= _FARTHEST]
        calls = [(rounded(self._start * 2.0**k), self._sizes) for k in new]
        for k, profile in zip(new, _jobs.run(self._score, calls, min(self._workers, max(len(new), 1))), strict=True):
            self.profiles[k] = profile
            self._tick()

    def _error(self, k: int) -> float:
        return float(self.profiles[k].error[0])

    @property
    def step(self) -> int:
        return min(self.profiles, key=lambda k: (self._error(k), abs(k)))

    @property
    def gamma(self) -> float:
        return rounded(self._start * 2.0**self.step)

    @property
    def best(self) -> Profile:
        return self.profiles[self.step]

    def descend(self, stride: int) -> "Walk":
        """Step to the better neighbour for as long as that pays."""
        if not self.profiles:
            self._visit([-stride, 0, stride])
            before = self._error(0)
        else:
            before = np.inf
        while self._error(self.step) < (1 - _FLAT) * before:
            before = self._error(self.step)
            self._visit([self.step - stride, self.step + stride])
        return self

    def explore(self, null_error: float) -> "Walk":
        """Long strides and then short ones. A start where nothing is learnt has no slope, so then look afar."""
        self.descend(3)
        if self._error(self.step) > 0.9 * null_error > 0:
            self._visit([-6, 6, 9, 12])
            self.descend(3)
        # A narrow kernel can find fine detail that all wider ones miss alike.
        while (top := max(self.profiles)) < 9 and self._error(top) < 1.02 * self._error(self.step):
            self._visit([top + 3])
        return self.descend(1)

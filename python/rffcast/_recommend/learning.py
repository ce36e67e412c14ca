"""A bandwidth for each direction, from the gradients of fitted models.

Γ follows M = mean ∇f ∇fᵀ, as in the recursive feature machines of Radhakrishnan, Beaglehole, Pandit and Belkin. Each
half of the rows learns its own Γ and is judged by the other half, which has had no say in it.
"""

import itertools
from collections.abc import Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from rffcast._inputs.arrays import Floats
from rffcast._recommend.clock import Clock
from rffcast._recommend.rows import Fit, Rows
from rffcast._recommend.scale import NOTHING_LEARNT
from rffcast._recommend.ties import beats

_ROUNDS = {"diagonal": 6, "matrix": 5}  # at most
_BLIND_ROUNDS = 8  # before those, while nothing is learnt: a few columns among many take some to stand out
_PATIENCE = 2  # rounds with no gain
_GAIN = 0.01  # a smaller share is no gain
_SIZE = 512  # features, which resolve a gradient well enough
_FEWEST_GROUPS = 40  # to learn anything from
_ROWS_PER_COLUMN, _MOST_COLUMNS = 20, 128  # for a matrix, whose p² entries take as many numbers to learn
_LEAST_START = 0.5  # of the usual scale: a wider kernel is nearly linear, and its gradients miss all else
_FLOOR = 1e-4  # of the mean weight, so that a direction can come back
# From this many targets on, scoring every ridge would be most of a fit. The rounds then keep near the best one so far.
_MANY_TARGETS, _RIDGES_BELOW, _RIDGES_ABOVE = 8, 4, 3


class Learned(NamedTuple):
    gamma: Floats
    optimism: float  # the factor by which the errors of the rows that chose it are too low


class _Round(NamedTuple):
    own: list[Fit]  # of each half at its own Γ
    other: list[Fit]  # and at the other's

    @property
    def losses(self) -> Floats:
        return np.concatenate([fit.best_losses for fit in self.other]) / 2

    @property
    def error(self) -> float:
        return float(self.losses.sum())


class _Learner:
    def __init__(self, rows: Rows, scales: Floats, size: int, workers: int, gradients: str) -> None:
        self.halves, self.size, self.workers, self.gradients = rows.halves(), min(size, _SIZE), workers, gradients
        self.scales, self.draws = scales, itertools.count(1)
        self.inverse: Floats = np.divide(1, scales, out=np.zeros_like(scales), where=scales > 0)

    def scale_of(self, gamma: Any) -> float:
        """The mean square of the rows under this Γ, were the columns uncorrelated."""
        return float(np.sum((np.diagonal(gamma) if np.ndim(gamma) == 2 else gamma) * self.scales**2))

    def _shape(self, gradients: Floats, form: str) -> Floats:
        """The Γ of these gradients, of scale one."""
        if form == "diagonal":
            weights = (gradients[:, 0] if gradients.shape[1] == 1 else gradients.diagonal()) * self.scales**2
            return np.asarray(weights / max(weights.sum(), 1e-300) + _FLOOR / len(weights)) * self.inverse**2
        M = gradients * np.outer(self.scales, self.scales)
        return np.asarray(M / max(M.trace(), 1e-300) + _FLOOR / len(M) * np.eye(len(M))) * np.outer(
            self.inverse, self.inverse
        )

    def play(self, shapes: Sequence[Any], scales: Sequence[float]) -> list[_Round]:
        """A round at each scale of the two halves' shapes, on fresh features."""
        gammas, draw = [scale * shape for scale in scales for shape in shapes], next(self.draws)
        a, b = (half.fit(gammas, self.size, draw, self.gradients, self.workers) for half in self.halves)
        return [_Round([a[k], b[k + 1]], [a[k + 1], b[k]]) for k in range(0, len(gammas), 2)]

    def follow(self, last: _Round, form: str, scales: Sequence[float]) -> list[_Round]:
        return self.play([self._shape(fit.gradients, form) for fit in last.own], scales)

    def improve(self, last: _Round, best: _Round, form: str, clock: Clock) -> _Round:
        """Rounds from `last` on. Each tries another scale too, and goes on that way if it was better."""
        scale, stride, idle = self.scale_of(last.own[0].gamma), 2.0, 0
        for _ in range(_ROUNDS[form]):
            if idle == _PATIENCE or not clock.tick():
                break
            last, moved = self.follow(last, form, [scale, scale * stride])
            if moved.error < last.error:
                last, scale = moved, scale * stride
            else:
                stride = 1 / stride
            best, idle = (last, 0) if last.error < (1 - _GAIN) * best.error else (best, idle + 1)
        return best


def learn(
    rows: Rows, start: Fit, baseline: float, scales: Floats, size: int, workers: int, clock: Clock
) -> Learned | None:
    """None unless the rows that did not choose show a sure gain over the gamma of `start`."""
    if rows.count < _FEWEST_GROUPS or np.count_nonzero(scales) < 2 or not clock.tick():
        return None
    form = "matrix" if len(scales) <= min(_MOST_COLUMNS, rows.count / _ROWS_PER_COLUMN) else "diagonal"
    blind, at = NOTHING_LEARNT * baseline, int(start.errors.argmin())
    if rows.y.shape[1] >= _MANY_TARGETS and start.error < blind:
        rows = replace(rows, ridges=rows.ridges[max(at - _RIDGES_BELOW, 0) : at + _RIDGES_ABOVE + 1])
    learner = _Learner(rows, scales, size, workers, form)
    usual = learner.scale_of(start.gamma)
    scale = max(usual, _LEAST_START) if start.error < blind else 1.0
    first, last = learner.play([start.gamma / usual] * 2, [usual, scale])
    for _ in range(_BLIND_ROUNDS):
        if min(start.error, last.error) < blind or not clock.tick():
            break
        (last,) = learner.follow(last, "diagonal", [scale])
    best = learner.improve(last, first, "diagonal", clock)
    if form == "matrix":
        best = learner.improve(last if best is first else best, best, form, clock)
    if not beats(best.losses, first.losses):
        return None
    # In the mean of the two, each row has half the say that it had in its own.
    hopeful = sum(fit.error for fit in best.own) / 2
    return Learned((best.own[0].gamma + best.own[1].gamma) / 2, max(best.error / max(hopeful, 1e-300), 1) ** 0.5)

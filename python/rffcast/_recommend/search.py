"""Choosing gamma on a sample of the rows, by real fits."""

from functools import partial
from typing import Any, NamedTuple

import numpy as np

from rffcast._inputs.arrays import Floats
from rffcast._recommend.clock import Clock
from rffcast._recommend.learning import learn
from rffcast._recommend.rows import RIDGES, Fit, Rows
from rffcast._recommend.scale import search_scale
from rffcast._recommend.ties import beats, surcharge, tamest

_ROWS = 6000  # two halves, each enough to learn a matrix from
_SIZE = 512  # features on so many rows
_FEW_ROWS = 1024  # up to here a fit costs the same whatever its size, so it takes this many features
_ALIKE = 1.5  # columns whose scales are within this ratio gain nothing from standardising
# On under a handful of rows some setting always wins by luck, so its error must be this small a share of the mean's.
_HANDFUL, _PLAIN = 10, 0.02
_IMPORTANCE_SIZE = 128  # enough to tell which columns matter


class Found(NamedTuple):
    gamma: Any
    least_ridge: float  # alpha over the total weight; a smaller one won by noise at best
    surcharge: Floats  # on the error at each of the RIDGES, for running wild
    settled: bool  # the search saw all the rows, and had features enough
    beats_mean: bool
    optimism: float  # the factor by which left-out errors on all the rows are too low at this gamma
    noise: float  # their relative standard error
    importance: Floats


def _least(fits: list[Fit]) -> Fit:
    return min(fits, key=lambda fit: fit.error)


def search(all_rows: Rows, scales: Floats, learns: bool, largest: int, workers: int, clock: Clock) -> Found:
    rows = all_rows.sample(_ROWS)
    share, few = len(rows.y) / np.count_nonzero(all_rows.weights), len(rows.y) <= _FEW_ROWS
    size, baseline = min(largest, _FEW_ROWS if few else _SIZE), rows.baseline_losses().mean(axis=1)
    around = partial(search_scale, partial(rows.fit, size=size, workers=workers), baseline=baseline.sum(), clock=clock)

    varying = scales[scales > 0]
    fits, optimism = around(1 / (varying @ varying) if varying.size else 1.0), 1.0
    if learns and varying.size and varying.max() > _ALIKE * varying.min():
        by_column = np.divide(1 / varying.size, scales**2, out=np.zeros_like(scales), where=scales > 0)
        standardised = around(by_column, rival=_least(fits).error)
        # Even a slight gain says that it is the better start.
        start = min(_least(fits), _least(standardised), key=lambda fit: fit.error)
        fits = standardised if beats(_least(standardised).best_losses, _least(fits).best_losses) else fits
    else:
        start = _least(fits)
    if learns and (learned := learn(rows, start, baseline.sum(), scales, size, workers, clock)):
        # The gain was seen on halves of the rows, and has to hold on all of them with its optimism to spare.
        rivals = around(learned.gamma)
        if _least(rivals).error * learned.optimism**2 < _least(fits).error:
            fits, optimism = rivals, learned.optimism**share

    fit, ridge = tamest(fits, baseline.sum())
    losses = fit.losses[:, ridge]
    weights = np.bincount(rows.groups, rows.weights) / rows.weights.sum()
    noise = np.linalg.norm(losses / max(losses.sum(), 1e-300) - weights) * np.sqrt(share) if losses.any() else 0
    moves = rows.fit([fit.gamma], min(size, _IMPORTANCE_SIZE), gradients="diagonal")[0].gradients[:, 0] * scales**2
    plain = len(rows.y) >= _HANDFUL or _least(fits).error < _PLAIN * baseline.sum()
    settled = few and share == 1
    return Found(
        fit.gamma,
        float(RIDGES[ridge]) if settled else 0,
        surcharge(fit, baseline.sum()),
        settled,
        plain and beats(_least(fits).best_losses, baseline),
        optimism,
        float(noise),
        moves / moves.sum() if moves.any() else np.full(len(moves), 1 / len(moves)),
    )

"""From a ridge classifier's scores to probabilities.

A score s estimates 2p − 1 but is not held to that range. So with q = (1 + s)/2, p is in proportion to
softplus(q/softness)^power: q itself at a small softness and a power of one, and a softmax at a large one.
Both keep the order of the scores.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from rffcast._inputs.arrays import Floats

_SOFTNESSES = (0.02, 0.05, 0.12, 0.3, 1.0)
_POWERS = (1e-3, 1e3)  # the least and the greatest
_MOST_ROWS = 1e5  # that weights may stand for


def _logits(scores: Floats, softness: float) -> Floats:
    """rows × classes, at a power of one, less each row's largest."""
    x = (1 + (np.hstack([-scores, scores]) if scores.shape[1] == 1 else scores)) / (2 * softness)
    logits = np.where(x < -30, x, np.log(np.logaddexp(0, np.maximum(x, -30))))
    return np.asarray(logits - logits.max(axis=1, keepdims=True))


def _softmax(logits: Floats) -> Floats:
    odds = np.exp(logits)
    return np.asarray(odds / odds.sum(axis=1, keepdims=True))


def probabilities(scores: Floats, calibration: Floats) -> Floats:
    """From rows × targets to rows × classes."""
    softness, power = calibration
    return _softmax(power * _logits(scores, softness))


def calibrate(scores: Floats, codes: NDArray[Any], weights: Floats) -> Floats:
    """The softness and the power of least log loss, for scores of rows that the model has not seen."""
    from scipy.optimize import brentq

    # As in Platt's scaling, n rows without a mistake show only that mistakes are rarer than about 1/n.
    doubt, share = 1 / (min(weights.sum() / weights.min(), _MOST_ROWS) + 2), weights / weights.sum()

    def best(softness: float) -> tuple[float, float, float]:
        logits = _logits(scores, softness)
        observed = share @ ((1 - doubt) * logits[np.arange(len(codes)), codes] + doubt * logits.mean(axis=1))

        def slope(log_power: float) -> float:
            return float(share @ np.einsum("ij,ij->i", _softmax(np.exp(log_power) * logits), logits) - observed)

        low, high = np.log(_POWERS)
        power = np.exp(low if slope(low) >= 0 else high if slope(high) <= 0 else brentq(slope, low, high, xtol=1e-9))
        return share @ np.log(np.exp(power * logits).sum(axis=1)) - power * observed, softness, power

    return np.array(min(map(best, _SOFTNESSES))[1:])

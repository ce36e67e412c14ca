"""What recommend returns."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Literal

import numpy as np

from rffcast import _plot
from rffcast._inputs.arguments import Features
from rffcast._inputs.arrays import Floats
from rffcast._inputs.classes import Labels, Task
from rffcast._results import Frozen
from rffcast._results.text import describe_gamma
from rffcast._runtime.optional import need

if TYPE_CHECKING:
    from matplotlib.axes import Axes

    from rffcast._estimator import RFFRidge, RFFRidgeClassifier

_MOST_COLUMNS, _LEAST_IMPORTANCE = 8, 0.01  # to be named in a summary


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Recommendation(Frozen):
    """Settings for RFFRidge or RFFRidgeClassifier. All errors are on fresh rows, on average over draws of features."""

    n_components: int
    alpha: float
    gamma: float | Floats  # a number where one bandwidth does as well
    expected_mse: float
    expected_mse_stderr: float = np.nan  # from the rows at hand, the draw of the features and the estimate
    baseline_mse: float = np.nan  # of predicting the mean; of zero with no intercept
    kernel_mse: float  # the limit of ever more features at this gamma; NaN if that is out of reach
    kernel_mse_low: float = np.nan
    kernel_mse_high: float = np.nan
    importance: Floats | None = None  # each column's share of the model's squared gradient, in units of its spread
    column_names: tuple[str, ...] | None = None
    method: Literal["forecast", "simulate"] = "simulate"  # whether size_mse is the theory's, or from real models
    notes: tuple[str, ...]
    sizes: Floats  # the values of n_components that were compared
    size_mse: Floats  # and their errors, each at its best alpha
    size_mse_low: Floats | None = None
    size_mse_high: Floats | None = None
    features: Features
    fit_intercept: bool
    random_state: int

    # Of a classification, whose squared errors are those of its targets of ±1.
    classes: Labels | None = None
    expected_error_rate: float | None = None
    expected_error_rate_stderr: float | None = None
    baseline_error_rate: float | None = None  # of always guessing the largest class
    kernel_error_rate: float | None = None
    kernel_error_rate_low: float | None = None
    kernel_error_rate_high: float | None = None
    size_error_rate: Floats | None = None
    size_error_rate_low: Floats | None = None
    size_error_rate_high: Floats | None = None

    @property
    def task(self) -> Task:
        return "regression" if self.classes is None else "classification"

    @property
    def r2(self) -> float:
        """The share of baseline_mse that the model explains."""
        return 1 - self.expected_mse / self.baseline_mse if self.baseline_mse else 0.0

    def parameters(self) -> dict[str, Any]:
        """The arguments of the estimator."""
        names = ("n_components", "alpha", "gamma", "features", "fit_intercept", "random_state")
        return {name: getattr(self, name) for name in names}

    def to_estimator(self) -> RFFRidge | RFFRidgeClassifier:
        """An unfitted estimator with these settings."""
        need("sklearn", "to_estimator")
        from rffcast._estimator import RFFRidge, RFFRidgeClassifier

        return (RFFRidge if self.classes is None else RFFRidgeClassifier)(**self.parameters())

    def plot(self, ax: Axes | None = None) -> Axes:
        """The mean error against the number of components, in its bounds, with the choice and the full kernel."""
        chosen = f"chosen: {self.n_components}, alpha {self.alpha:.3g}"
        measure = "mse" if self.classes is None else "error_rate"
        curve, kernel = (
            tuple(getattr(self, f"{start}_{measure}{end}") for end in ("", "_low", "_high"))
            for start in ("size", "kernel")
        )
        point = (self.n_components, getattr(self, f"expected_{measure}"))
        return _plot.recommendation(ax, self.sizes, curve, kernel, point, chosen, measure)

    def _errors(self) -> dict[str, str]:
        if self.classes is None:
            return {
                "expected_mse": f"{self.expected_mse:.6g} ± {self.expected_mse_stderr:.2g}",
                "baseline_mse": f"{self.baseline_mse:.6g}",
                "r2": f"{self.r2:.4f}",
                "kernel_mse": f"{self.kernel_mse:.6g} ({self.kernel_mse_low:.4g} to {self.kernel_mse_high:.4g})",
            }
        kernel = self.kernel_error_rate, self.kernel_error_rate_low, self.kernel_error_rate_high
        return {
            "classes": str(len(self.classes)),
            "expected_error_rate": f"{self.expected_error_rate:.2%} ± {self.expected_error_rate_stderr:.2%}",
            "baseline_error_rate": f"{self.baseline_error_rate:.2%} by always guessing the largest class",
            "kernel_error_rate": "{:.2%} ({:.2%} to {:.2%})".format(*kernel) if kernel[2] != 1 else "out of reach",
        }

    def summary(self, column_names: Sequence[str] | None = None) -> str:
        """The answer, one value to a line."""
        lines = {
            "n_components": str(self.n_components),
            "alpha": f"{self.alpha:.6g}",
            "gamma": describe_gamma(self.gamma),
            **self._errors(),
        }
        if self.importance is not None and self.r2 > 0:
            names = column_names or self.column_names or range(len(self.importance))
            shown = [j for j in np.argsort(-self.importance)[:_MOST_COLUMNS] if self.importance[j] >= _LEAST_IMPORTANCE]
            lines["columns"] = ", ".join(f"{names[j]!r} {self.importance[j]:.0%}" for j in shown) or "none stands out"
        width = max(13, *map(len, lines))
        return "\n".join(f"{name:<{width}} {value}" for name, value in lines.items())

    def __repr__(self) -> str:
        return "\n".join([self.summary(), *self.notes])

"""A trained model as plain arrays, with its preprocessing."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from rffcast import _core
from rffcast._calibration import probabilities
from rffcast._inputs.arguments import Features, choice
from rffcast._inputs.arrays import Floats, Matrix, as_rows, column_names
from rffcast._inputs.classes import Labels, predicted_codes
from rffcast._runtime.progress import progress
from rffcast.tables._encoding import Encoding
from rffcast.tables._treatments import Plain

ARRAYS = ("center", "coef", "frequencies", "intercept", "phases")  # RFFRidge's attributes


@dataclass(frozen=True, eq=False, repr=False)
class SavedModel:
    """What `load` returns. It predicts without scikit-learn."""

    features: Features
    arrays: dict[str, Floats]
    encoding: Encoding
    classes: Labels | None = None  # of a classifier
    calibration: tuple[float, ...] = ()

    @classmethod
    def of(cls, ridge: Any, encoding: Encoding) -> Self:
        """From a fitted RFFRidge or RFFRidgeClassifier."""
        arrays = {name: np.array(getattr(ridge, f"{name}_"), np.float64, order="C", ndmin=1) for name in ARRAYS}
        arrays["intercept"] = np.resize(arrays["intercept"], len(np.atleast_2d(ridge.coef_)))  # a lone 0.0 without one
        calibration = tuple(map(float, getattr(ridge, "calibration_", ())))
        return cls(ridge.features_, arrays, encoding, getattr(ridge, "classes_", None), calibration)

    @property
    def columns(self) -> list[str]:
        """The columns that it uses."""
        return list(self.encoding.schema.kinds)

    def predict(self, X: Any) -> Any:
        """One label or value for each row, or a row of them for several targets.

        The columns of a frame are matched by name, and those of an array by position.
        """
        scores = self.scores(self._encoded(X))
        if self.classes is not None:
            return self.classes[predicted_codes(scores)]
        return scores[:, 0] if self.arrays["coef"].ndim == 1 else scores

    def predict_proba(self, X: Any) -> Floats:
        """rows × classes."""
        if self.classes is None:
            raise ValueError("this model is a regressor, but predict_proba needs a classifier")
        return probabilities(self.scores(self._encoded(X)), np.array(self.calibration))

    def _encoded(self, X: Any) -> Matrix:
        by_name = column_names(X) is not None and self.encoding.schema.named
        if by_name or set(map(type, self.encoding.treatments.values())) != {Plain}:  # else it needs no pandas
            X = self.encoding.transform(X)
        return as_rows(X, "X")

    def scores(self, rows: Matrix) -> Floats:
        """rows × targets, from rows that are encoded already."""
        center, coef, frequencies, intercept, phases = (self.arrays[name] for name in ARRAYS)
        features = choice(self.features, "features", _core.Features.__members__)
        feature_map = _core.Map(features, coef.shape[-1], frequencies, phases, center)
        with progress("predict") as show:
            return feature_map.predict(np.atleast_2d(coef), intercept, rows, show)

    def __repr__(self) -> str:
        classes = "" if self.classes is None else f"{len(self.classes)} classes, "
        return f"SavedModel({self.arrays['coef'].shape[-1]} components, {classes}columns {self.columns})"

"""A trained model as plain arrays, with its preprocessing."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from rffcast import _core
from rffcast._inputs.arguments import Features, choice
from rffcast._inputs.arrays import Floats, Matrix, as_rows, column_names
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

    @classmethod
    def of(cls, ridge: Any, encoding: Encoding) -> Self:
        """From a fitted RFFRidge."""
        arrays = {name: np.array(getattr(ridge, f"{name}_"), np.float64, order="C", ndmin=1) for name in ARRAYS}
        arrays["intercept"] = np.resize(arrays["intercept"], len(np.atleast_2d(ridge.coef_)))  # a lone 0.0 without one
        return cls(ridge.features_, arrays, encoding)

    @property
    def columns(self) -> list[str]:
        """The columns that it uses."""
        return list(self.encoding.schema.kinds)

    def predict(self, X: Any) -> Floats:
        """One value for each row, or a row of them for several targets.

        The columns of a frame are matched by name, and those of an array by position.
        """
        by_name = column_names(X) is not None and self.encoding.schema.named
        if by_name or set(map(type, self.encoding.treatments.values())) != {Plain}:  # else it needs no pandas
            X = self.encoding.transform(X)
        return self.predict_encoded(as_rows(X, "X"))

    def predict_encoded(self, rows: Matrix) -> Floats:
        center, coef, frequencies, intercept, phases = (self.arrays[name] for name in ARRAYS)
        features = choice(self.features, "features", _core.Features.__members__)
        feature_map = _core.Map(features, coef.shape[-1], frequencies, phases, center)
        with progress("predict") as show:
            predictions = feature_map.predict(np.atleast_2d(coef), intercept, rows, show)
        return predictions[:, 0] if coef.ndim == 1 else predictions

    def __repr__(self) -> str:
        return f"SavedModel({self.arrays['coef'].shape[-1]} components, columns {self.columns})"

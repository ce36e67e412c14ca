"""The scikit-learn classifier."""

import operator
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Literal, Self

import numpy as np
from sklearn.base import ClassifierMixin
from sklearn.metrics import accuracy_score
from sklearn.utils.multiclass import check_classification_targets

from rffcast._calibration import calibrate, probabilities
from rffcast._estimator.base import RandomFeatureModel
from rffcast._estimator.stream import Batch, Solution
from rffcast._estimator.validation import validated
from rffcast._inputs import arguments
from rffcast._inputs.arguments import Features, Gamma, RandomState
from rffcast._inputs.arrays import Floats, Matrix, as_rows, as_weights
from rffcast._inputs.classes import Labels, class_targets, codes_among, count_labels, encode_labels, predicted_codes
from rffcast._parts.blocks import Blocks, in_memory, is_dask


@dataclass(frozen=True)
class _Coder:
    """Each class is a target of ±1, as in RidgeClassifier. Two classes share one."""

    classes: Labels
    weights: Floats | None

    def __call__(self, X: Any, y: Any, sample_weight: Any) -> Batch:
        codes = codes_among(self.classes, y, "y")
        if (unknown := np.flatnonzero(codes < 0)).size:
            label = np.ravel(y).tolist()[unknown[0]]
            raise ValueError(f"y has {label!r} in row {unknown[0]}, but must hold the classes {self.classes.tolist()}")
        weights = as_weights(sample_weight, len(codes))
        if self.weights is not None:
            weights = self.weights[codes] * (1 if weights is None else weights)
        return Batch(as_rows(X, "X"), class_targets(codes, len(self.classes)), weights)


def _count_block(_: Any, y: Any, __: Any) -> list[tuple[Labels, Any]]:
    return [count_labels(y)]


class RFFRidgeClassifier(ClassifierMixin, RandomFeatureModel):
    """RBFSampler and RidgeClassifier in one, with probabilities. Its other arguments and attributes are RFFRidge's.

    Args:
        class_weight: A weight for each label, or "balanced" to give all classes the same total.

    Attributes:
        classes_: The labels, rising.
        calibration_: The two numbers by which `predict_proba` turns scores into probabilities.
    """

    _WITNESSES = 2048  # they fix those two numbers to a few percent

    def __init__(
        self,
        n_components: int = 1024,
        alpha: float = 1.0,
        gamma: Gamma = "scale",
        features: Features = "cos_sin",
        fit_intercept: bool = True,
        random_state: RandomState = None,
        solver: Literal["auto", "exact"] = "auto",
        class_weight: Mapping[Any, float] | Literal["balanced"] | None = None,
    ) -> None:
        super().__init__(n_components, alpha, gamma, features, fit_intercept, random_state, solver)
        self.class_weight = class_weight

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        """Fit a score for each class, and calibrate the probabilities on rows that are left out in turn."""
        if is_dask(X):
            blocks = Blocks(X, y=y, sample_weight=sample_weight)
            code = self._coder(*map(np.concatenate, zip(*blocks.reduce(_count_block, operator.add), strict=True)))
            return self._keep_with(code, self._fit_blocks(blocks, code))
        X, y = validated(self, X, reset=True, y=y)
        code = self._coder(*count_labels(y))
        return self._keep_with(code, self._fit(code(X, y, sample_weight)))

    def partial_fit(self, X: Any, y: Any, classes: Any = None, sample_weight: Any = None) -> Self:
        """Add rows to the normal equations, and solve them again. The first call needs all the `classes`."""
        first = not hasattr(self, "coef_")
        X, y = validated(self, X, reset=first, y=y)
        if isinstance(self.class_weight, str):
            raise ValueError(f"class_weight is {self.class_weight!r}, but partial_fit needs a weight for each label")
        if classes is None and first:
            raise ValueError("classes must be passed on the first call to partial_fit: all the labels that y can hold")
        code = self._coder(*count_labels(self.classes_ if classes is None else classes))
        if not first and not np.array_equal(code.classes, self.classes_):
            raise ValueError(f"classes is {classes!r}, but must stay {self.classes_.tolist()}")
        return self._keep_with(code, self._add(code(X, y, sample_weight)))

    def predict(self, X: Any) -> Any:
        """The label of the highest score."""
        return self._for_each_row(X, "_labels")

    def decision_function(self, X: Any) -> Any:
        """rows × classes. For two classes, one score for each row, which is positive for the second."""
        return self._for_each_row(X, "_decisions")

    def predict_proba(self, X: Any) -> Any:
        """rows × classes, for rows that are weighted as those of the training were."""
        return self._for_each_row(X, "_probabilities")

    def score(self, X: Any, y: Any, sample_weight: Any = None) -> float:
        """The share of the labels that it predicts. Of Dask's rows it gathers only y and the predictions."""
        return float(accuracy_score(in_memory(y), in_memory(self.predict(X)), sample_weight=in_memory(sample_weight)))

    def _labels(self, X: Matrix) -> Labels:
        return self.classes_[predicted_codes(self._scores(X))]

    def _decisions(self, X: Matrix) -> Floats:
        return self._scores(X)[:, 0 if len(self.classes_) == 2 else slice(None)]

    def _probabilities(self, X: Matrix) -> Floats:
        return probabilities(self._scores(X), self.calibration_)

    def _coder(self, labels: Labels, counts: Any) -> _Coder:
        """`labels` may repeat, each with its count of rows."""
        classes, places = encode_labels(labels)
        if classes.dtype.kind == "f":
            check_classification_targets(classes)
        given = self.class_weight
        if given is None:
            return _Coder(classes, None)
        if isinstance(given, str) and given == "balanced":
            return _Coder(classes, counts.sum() / len(classes) / np.bincount(places, counts))
        # As in scikit-learn, a label may be missing from one fold, as long as that is no misspelling of another.
        if not isinstance(given, Mapping) or (set(given) - set(classes) and set(classes) - set(given)):
            raise ValueError(f"class_weight is {given!r}, but must be 'balanced' or have the keys {classes.tolist()}")
        weights = np.array([arguments.number(given.get(label, 1), "class_weight") for label in classes])
        if not (np.isfinite(weights) & (weights >= 0)).all():
            raise ValueError(f"class_weight is {given!r}, but its weights must be finite and not negative")
        return _Coder(classes, weights)

    def _keep_with(self, code: _Coder, solution: Solution) -> Self:
        some = solution.witnesses
        assert some
        self.classes_: Labels = code.classes
        self.calibration_ = calibrate(solution.left_out, predicted_codes(some.more[0]), some.weights)
        return self._keep(solution, one_intercept=False)

"""The scikit-learn regressor."""

from typing import Any, Self

from sklearn.base import MultiOutputMixin, RegressorMixin
from sklearn.metrics import r2_score

from rffcast._estimator.base import RandomFeatureModel
from rffcast._estimator.stream import Batch
from rffcast._estimator.validation import validated
from rffcast._inputs.arrays import Floats, Matrix, as_matrix, as_rows, as_weights
from rffcast._parts.blocks import Blocks, in_memory, is_dask


def _code(X: Any, y: Any, sample_weight: Any) -> Batch:
    return Batch(as_rows(X, "X"), as_matrix(y, "y", vector=True), as_weights(sample_weight, X.shape[0]))


class RFFRidge(MultiOutputMixin, RegressorMixin, RandomFeatureModel):
    """Ridge regression on random Fourier features: RBFSampler and Ridge in one, without the matrix of features.

    X may be dense, sparse, or a Dask array or frame, which is never gathered.

    Args:
        n_components: The number of features.
        alpha: The penalty, as in Ridge. At zero the fit is the one of least norm.
        gamma: The kernel is exp(-gamma ‖x - x′‖²); "scale" is as in RBFSampler, with rows counted by their weights.
            A vector has a gamma for each column, and a positive semi-definite matrix one for each direction.
        features: "cos_sin", a pair for each frequency; "random_phase", RBFSampler's map; "relu", "sign" or "erf".
        fit_intercept: Add an intercept that is not penalised.
        random_state: An integer draws the features of the first trial of `simulate` with the same one.
        solver: On large data, "auto" stops when its predictions are within 1% of the RMSE from those of "exact".

    Attributes:
        coef_, intercept_: As in Ridge, for the columns of `feature_map(X)`.
        gamma_: The bandwidth as a number or an array.
        frequencies_, phases_, center_: The angles are `(X - center_) @ frequencies_.T + phases_`.
    """

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        """Draw the features and solve for their coefficients, taking the rows in blocks."""
        if is_dask(X):
            solution = self._fit_blocks(Blocks(X, y=y, sample_weight=sample_weight), _code)
            return self._keep(solution, getattr(y, "ndim", 1) == 1)
        X, y = validated(self, X, reset=True, y=y, multi_output=True, y_numeric=True)
        return self._keep(self._fit(_code(X, y, sample_weight)), y.ndim == 1)

    def partial_fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        """Add rows to the normal equations, and solve them again. The first batch fixes a gamma of "scale"."""
        X, y = validated(self, X, reset=not hasattr(self, "coef_"), y=y, multi_output=True, y_numeric=True)
        return self._keep(self._add(_code(X, y, sample_weight)), y.ndim == 1)

    def predict(self, X: Any) -> Any:
        """One value for each row, or a row of them for several targets."""
        return self._for_each_row(X, "_predictions")

    def score(self, X: Any, y: Any, sample_weight: Any = None) -> float:
        """R². Of Dask's rows it gathers only y and the predictions."""
        return float(r2_score(in_memory(y), in_memory(self.predict(X)), sample_weight=in_memory(sample_weight)))

    def _predictions(self, X: Matrix) -> Floats:
        return self._scores(X)[:, 0 if self.coef_.ndim == 1 else slice(None)]

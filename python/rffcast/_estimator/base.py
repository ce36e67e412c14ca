"""What the regressor and the classifier share: ridge regression of some targets on random features."""

import copy
import operator
from collections.abc import Callable
from functools import partial
from typing import Any, Literal, Self

import numpy as np
from sklearn.base import BaseEstimator
from sklearn.utils import Tags, check_random_state
from sklearn.utils.validation import check_is_fitted, validate_data

from rffcast import _core
from rffcast._estimator.stream import Batch, Drawn, Solution, Stream, Totals
from rffcast._estimator.validation import validated
from rffcast._inputs import arguments
from rffcast._inputs.arguments import COSINES, Features, Gamma, RandomState
from rffcast._inputs.arrays import Floats, Matrix
from rffcast._parts.blocks import Blocks, is_dask
from rffcast._parts.sample import Sample
from rffcast._runtime.progress import progress

Coder = Callable[[Any, Any, Any], Batch]  # from X, y and sample_weight as they are given

_MOST_KEPT = 2**20  # values; fit keeps a copy of so few, from which partial_fit can go on


def _stand_ins(code: Coder, *block: Any) -> list[tuple[Floats, Floats]] | None:
    return [batch.stand_ins()] if (batch := code(*block)).counts else None


def _sum_block(stream: Stream, code: Coder, *block: Any) -> Totals | None:
    return stream.sum(code(*block))


class RandomFeatureModel(BaseEstimator):
    _WITNESSES = 0  # rows whose left-out predictions a Solution is to have

    solver: Literal["auto", "exact"] = "auto"  # for pickles from before it could be set
    _stream: Stream | None = None
    _fitted_to: Batch | None = None

    def __init__(
        self,
        n_components: int = 1024,
        alpha: float = 1.0,
        gamma: Gamma = "scale",
        features: Features = "cos_sin",
        fit_intercept: bool = True,
        random_state: RandomState = None,
        solver: Literal["auto", "exact"] = "auto",
    ) -> None:
        self.n_components = n_components
        self.alpha = alpha
        self.gamma = gamma
        self.features = features
        self.fit_intercept = fit_intercept
        self.random_state = random_state
        self.solver = solver

    def feature_map(self, X: Any) -> Any:
        """The features of X, rows × n_components. The Gram matrix of cosines tends to `rbf_kernel` at `gamma_`."""
        return self._for_each_row(X, "_features")

    def _features(self, X: Matrix) -> Floats:
        return self._drawn().map().transform(X)

    def _scores(self, X: Matrix) -> Floats:
        """rows × targets"""
        coef = np.atleast_2d(self.coef_)
        with progress("predict") as show:
            return self._drawn().map().predict(coef, np.full(len(coef), self.intercept_), X, show)

    def _for_each_row(self, X: Any, method: str) -> Any:
        """A method of checked rows. On Dask's rows it gives a lazy array."""
        check_is_fitted(self, "coef_")
        if not is_dask(X):
            return getattr(self, method)(validated(self, X, reset=False)[0])
        blocks = Blocks(X)
        validate_data(self, blocks.no_rows, reset=False, skip_check_array=True)
        model = copy.copy(self)  # as it is now, whenever the array is computed
        model._stream = None
        no_rows = getattr(self, method)(self.center_[None])[:0]
        return blocks.map(partial(model._for_each_row, method=method), no_rows)

    def _drawn(self) -> Drawn:
        return Drawn(self.features_, self.coef_.shape[-1], self.frequencies_, self.phases_, self.center_)

    def _settings(self, X: Matrix, weights: Floats | None) -> tuple[_core.ModelOptions, int, int]:
        """The model, its size and its seed."""
        options = arguments.model_options(X, self.gamma, self.features, self.fit_intercept, weights)
        seed = arguments.seed(check_random_state(None) if self.random_state is None else self.random_state)
        return options, arguments.whole(self.n_components, "n_components"), seed

    def _penalty(self) -> tuple[float, _core.Solver]:
        if not 0 <= (alpha := arguments.number(self.alpha, "alpha")) < np.inf:
            raise ValueError(f"alpha is {alpha:g}, but must be finite and not negative")
        return alpha, arguments.choice(self.solver, "solver", _core.Solver.__members__)

    def _draw(self, X: Matrix, weights: Floats | None) -> tuple[Drawn, float | Floats]:
        options, size, seed = self._settings(X, weights)
        return Drawn(self.features, size, *_core.draw(X, options, size, seed)), arguments.plain_gamma(options.gamma)

    def _fit(self, batch: Batch) -> Solution:
        (options, size, seed), (alpha, solver) = self._settings(batch.X, batch.weights), self._penalty()
        some = Sample.of(self._WITNESSES, batch.X, batch.weights, batch.y) if self._WITNESSES else None
        with progress("fit") as show:
            rows = some.rows.tolist() if some else []
            arrays, solved = _core.fit(batch.X, batch.y, options, size, alpha, seed, solver, rows, show)
        self.gamma_, self._stream = arguments.plain_gamma(options.gamma), None
        self._fitted_to = copy.deepcopy(batch) if batch.X.size + batch.y.size <= _MOST_KEPT else None
        return Solution(Drawn(self.features, size, *arrays), *solved, some)

    def _fit_blocks(self, blocks: Blocks, code: Coder) -> Solution:
        """One pass fixes the features, and a second sums the equations."""
        alpha, solver = self._penalty()
        rows, weights = map(np.concatenate, zip(*blocks.reduce(partial(_stand_ins, code), operator.add), strict=True))
        drawn, gamma = self._draw(rows, weights)
        leeway = 0 if solver == _core.Solver.exact else alpha / weights.sum() ** 0.5
        stream = Stream(drawn, self._WITNESSES, recentres=False, leeway=leeway)
        totals = blocks.reduce(partial(_sum_block, stream, code), operator.add)
        solution = stream.add(totals).solve(alpha, self.fit_intercept)
        validate_data(self, blocks.no_rows, skip_check_array=True)
        self.gamma_, self._stream, self._fitted_to = gamma, None, None
        return solution

    def _continued(self) -> Stream:
        """The sums so far."""
        fixed = {"n_components": self.coef_.shape[-1], "features": self.features_}
        for name, value in (fixed if isinstance(self.gamma, str) else fixed | {"gamma": self.gamma_}).items():
            if not np.array_equal(np.ravel(given := getattr(self, name)), np.ravel(value)):
                raise ValueError(f"{name} is {given!r}, but partial_fit must keep the {value!r} of the earlier rows")
        if self._stream:
            return self._stream
        if not self._fitted_to:
            raise ValueError(
                "partial_fit cannot add to this model, as fit did not keep the normal equations of its rows: "
                "give every batch to partial_fit, from the first"
            )
        stream = Stream(self._drawn(), self._WITNESSES, self.features_ in COSINES)
        return stream.add(stream.sum(self._fitted_to))

    def _add(self, batch: Batch) -> Solution:
        """The model stays as it was if this fails."""
        alpha, _ = self._penalty()
        if hasattr(self, "coef_"):
            stream, gamma = self._continued(), self.gamma_
        else:
            drawn, gamma = self._draw(batch.X, batch.weights)
            stream = Stream(drawn, self._WITNESSES, self.features in COSINES)
        with progress("partial_fit") as show:
            stream = stream.add(stream.sum(batch, show))
        solution = stream.solve(alpha, arguments.flag(self.fit_intercept, "fit_intercept"))
        self.gamma_, self._stream, self._fitted_to = gamma, stream, None
        return solution

    def _keep(self, solution: Solution, one_intercept: bool) -> Self:
        """In the shapes of Ridge."""
        self.features_, _, self.frequencies_, self.phases_, self.center_ = solution.drawn
        self.coef_: Floats = solution.coef[0] if len(solution.coef) == 1 else solution.coef
        self.intercept_ = solution.intercept[0 if one_intercept else slice(None)] if self.fit_intercept else 0.0
        return self

    def __getstate__(self) -> dict[str, Any]:
        """A stored model does not give its training rows away."""
        return {name: value for name, value in super().__getstate__().items() if name != "_fitted_to"}

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = True
        return tags

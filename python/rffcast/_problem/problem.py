"""Forecasts and simulations on one data set."""

from itertools import pairwise
from typing import Any, Literal, Self

import numpy as np
from numpy.typing import ArrayLike

from rffcast import _core
from rffcast._inputs import arguments
from rffcast._inputs.arguments import Features, Gamma, RandomState, flag, number, whole
from rffcast._inputs.arrays import Floats, as_matrix, as_rows, require_same_columns
from rffcast._inputs.axes import Axes
from rffcast._inputs.classes import Labels, Task, as_targets, codes_among, encode_labels
from rffcast._parts.drawing import draw_rows
from rffcast._problem import labels, warnings
from rffcast._results import Estimate, Forecast, Pointwise, Simulation
from rffcast._results.text import describe_gamma
from rffcast._runtime import jobs
from rffcast._runtime.optional import need
from rffcast._runtime.progress import progress

_TrialOptions = tuple[int, bool | None, bool]  # the seed, loo and group_copies


class Problem:
    """A copy of a data set, and a model apart from its size and penalty. Threads may share it.

    Args:
        X, y: Training rows, and one target or several for each. Of Dask's rows it keeps a sample, for `estimate`.
        X_test, y_test: Test rows. Without them, the leave-one-out error takes the place of the test error.
        gamma: The kernel is exp(-gamma ‖x - x′‖²). 0.5 is the paper's; "scale" is as in scikit-learn.
            A vector has a gamma for each column, and a positive semi-definite matrix one for each direction.
        features: "cos_sin" as in the paper; "random_phase" as in RBFSampler; or "relu", "sign" or "erf".
        fit_intercept: Add an intercept that is not penalised, as Ridge does.
        sample_weight: One weight for each training row.
        groups: A label for each training row. Rows of one label are left out together.
        center: False evaluates the theorems on X as given, which is further from real models of cosines. For the
            other features, centring is part of the model.
        task: "classification" takes y for labels of any type, and adds error rates to the results. As in
            RidgeClassifier, each class is a target of ±1, and two classes share one.

    Every method takes the size as `N` (frequencies) or `n_components` (features, 2N), and the penalty as `lam`
    (the paper's λ) or `alpha` (scikit-learn's, nλ/N).

    Attributes:
        classes: The labels of a classification, rising; else None.
    """

    def __init__(
        self,
        X: Any,
        y: Any,
        X_test: Any = None,
        y_test: Any = None,
        *,
        gamma: Gamma = 0.5,
        features: Features = "cos_sin",
        fit_intercept: bool = False,
        sample_weight: Any = None,
        center: bool = True,
        groups: Any = None,
        task: Task = "regression",
    ) -> None:
        if (X_test is None) != (y_test is None):
            raise ValueError(f"{'y_test' if y_test is None else 'X_test'} is None, but X_test and y_test go together")
        kind = arguments.choice(task, "task", _core.Task.__members__)
        require_same_columns(X, "X", X_test, "X_test")
        X, y, sample_weight, groups, self._population = draw_rows(X, y, sample_weight, groups)
        X_test, y_test, *_ = draw_rows(X_test, y_test)
        self.classes: Labels | None = None
        if task == "classification":
            self.classes, y = encode_labels(y)
            y_test = None if y_test is None else _test_codes(self.classes, y_test)
        rows, targets = as_rows(X, "X"), as_targets(y)
        model = arguments.model_options(rows, gamma, features, fit_intercept, sample_weight, center, groups)
        model.task = kind
        if X_test is None:
            self._core = _core.Problem(rows, targets, model)
            return
        if targets.shape[1] > 1:
            require_same_columns(y, "y", y_test, "y_test")
        test = as_rows(X_test, "X_test"), as_matrix(y_test, "y_test", vector=True)
        self._core = _core.Problem(rows, targets, *test, model)

    @classmethod
    def from_estimator(
        cls, model: Any, X: Any, y: Any, X_test: Any = None, y_test: Any = None, *, sample_weight: Any = None
    ) -> Self:
        """The problem that an estimator of rffcast would solve, or a Pipeline that ends in one.

        A Pipeline may also end in RBFSampler and then Ridge or RidgeClassifier.

        Earlier steps of a pipeline are cloned, fitted on X and applied to both sets. With metadata routing, the
        steps that request `sample_weight` get it.
        """
        need("sklearn", "from_estimator")
        from rffcast._estimator import dissect

        X, X_test, options = dissect(model, X, y, X_test, sample_weight)
        return cls(X, y, X_test, y_test, **options)

    @property
    def gamma(self) -> float | Floats:
        """The bandwidth as a number or an array, also where it was given as "scale"."""
        return arguments.plain_gamma(self._core.data.model.gamma)

    def with_kernel(self, *, gamma: Gamma | None = None, features: Features | None = None) -> Self:
        """The same data under another bandwidth or feature map. It shares the copy, so it costs next to nothing."""
        data = self._core.data
        other = object.__new__(type(self))
        other.classes, other._population = self.classes, self._population
        other._core = self._core.with_kernel(
            arguments.resolve_gamma(self.gamma if gamma is None else gamma, data.X, data.model.sample_weight),
            None if features is None else arguments.choice(features, "features", _core.Features.__members__),
        )
        return other

    def forecast(
        self,
        *,
        N: ArrayLike | None = None,
        lam: ArrayLike | None = None,
        n_components: ArrayLike | None = None,
        alpha: ArrayLike | None = None,
        rtol: float = 1e-6,
        method: Literal["auto", "cholesky", "spectral"] = "auto",
        loo: bool | None = None,
        check: bool = True,
    ) -> Forecast:
        """The expected errors at every size and penalty. An infinite size is kernel ridge regression.

        Args:
            rtol: Relative tolerance of the results.
            method: "cholesky" suits a few points, "spectral" curves and planes; "auto" takes the cheaper.
            loo: Give the leave-one-out error; by default, when there is no test set.
            check: Measure at each point whether the theory holds for these data.
        """
        axes = Axes.of(N, n_components, lam, alpha)
        raw = self._forecast(axes, rtol, method, loo, check)
        warnings.about_forecast(raw, len(self._core.data.y))
        return labels.forecast(raw, axes)

    def _forecast(
        self, axes: Axes, rtol: float = 1e-6, method: str = "auto", loo: bool | None = None, check: bool = True
    ) -> _core.Forecast:
        sizes, penalties = axes.for_core()
        tolerance, engine = number(rtol, "rtol"), arguments.choice(method, "method", _core.Method.__members__)
        with progress("forecast") as show:
            return self._whole("forecast").forecast(
                sizes, penalties, tolerance, engine, _loo(loo), flag(check, "check"), show
            )

    def simulate(
        self,
        *,
        N: ArrayLike | None = None,
        lam: ArrayLike | None = None,
        n_components: ArrayLike | None = None,
        alpha: ArrayLike | None = None,
        trials: int = 30,
        random_state: RandomState = 0,
        loo: bool | None = None,
        group_copies: bool = False,
        n_jobs: int | None = None,
    ) -> Simulation:
        """Train `trials` real models at every size and penalty.

        Args:
            random_state: Fixes the draws, whatever the grid and the number of threads or jobs.
            loo: Give the leave-one-out error; by default, when there is no test set.
            group_copies: With no test set and no groups, leave copies of a row out together, as `estimate` does.
            n_jobs: Spread the trials over joblib workers. One process already uses all its cores.
        """
        axes = Axes.of(N, n_components, lam, alpha)
        options = arguments.seed(random_state), _loo(loo), flag(group_copies, "group_copies")
        raw = self._simulate(axes, whole(trials, "trials"), options, jobs.worker_count(n_jobs))
        data = self._core.data
        warnings.about_simulation(
            raw, len(data.y) if data.model.sample_weight is None else data.model.sample_weight.sum()
        )
        return labels.simulation(raw, axes)

    def _simulate(self, axes: Axes, trials: int, options: _TrialOptions, workers: int) -> _core.Simulation:
        core, (sizes, penalties) = self._whole("simulate"), axes.for_core()
        with progress("simulate") as show:
            if min(workers, trials) <= 1:
                return core.simulate(sizes, penalties, trials, 0, *options, show)
            parts = min(trials, 2 * workers)
            bounds = pairwise(trials * part // parts for part in range(parts + 1))
            done: list[_core.Errors] = []
            for grid, errors in jobs.run(_run_trials, ((self, axes, *span, options) for span in bounds), workers):  # noqa: B007
                done += errors
                show(len(done) / trials)
            return _core.summarize(grid, done)

    def estimate(
        self,
        *,
        N: ArrayLike | None = None,
        lam: ArrayLike | None = None,
        n_components: ArrayLike | None = None,
        alpha: ArrayLike | None = None,
        random_state: RandomState = 0,
        pilot_components: int | None = None,
        trials: int | None = None,
        budget: float = 25,
    ) -> Estimate:
        """The error on fresh rows at every size and penalty, with bounds, for any number of rows.

        Each point takes the cheapest route that can be trusted: the forecast, real models, or the scaling law of a
        pilot fit. With no test set and no groups, copies and near-copies of a row are left out together.

        Args:
            random_state: Fixes the result.
            pilot_components: The size of the pilot; by default 2048, or fewer if the grid's sizes are small.
            trials: The real models of a simulated point; by default as many as it needs, within the budget.
            budget: What a forecast, and what real models, may cost, in products of two matrices of order 2048.
        """
        axes = Axes.of(N, n_components, lam, alpha)
        pilot = None if pilot_components is None else whole(pilot_components, "pilot_components")
        count, seed = None if trials is None else whole(trials, "trials"), arguments.seed(random_state)
        with progress("estimate") as show:
            raw = self._core.estimate(
                *axes.for_core(), seed, pilot, count, number(budget, "budget"), self._population, show
            )
        warnings.about_estimate(raw)
        return labels.estimate(raw, axes)

    def pointwise(
        self,
        *,
        N: float | None = None,
        lam: float | None = None,
        n_components: float | None = None,
        alpha: float | None = None,
    ) -> Pointwise:
        """The mean and variance of each test prediction over the draw of the features: no error bar for y."""
        with progress("pointwise") as show:
            raw = self._whole("pointwise").pointwise(*Axes.of(N, n_components, lam, alpha).for_core(), show)
        warnings.about_pointwise(raw)
        columns = 0 if raw.mean.shape[1] == 1 else slice(None)
        return Pointwise(raw.mean[:, columns].copy(), raw.variance[:, columns].copy(), raw.drift, raw.reliable)

    def resolvent(
        self,
        *,
        N: float | None = None,
        lam: float | None = None,
        n_components: float | None = None,
        alpha: float | None = None,
    ) -> Floats:
        """Q̄ of Theorem 1, the mean of (ΣᵀΣ/n + λI)⁻¹: n × n, on the rows as given."""
        with progress("resolvent") as show:
            return self._whole("resolvent").resolvent(*Axes.of(N, n_components, lam, alpha).for_core(), show)

    def _whole(self, call: str) -> _core.Problem:
        if self._population:
            raise ValueError(
                f"this Problem holds a sample of {len(self._core.data.y)} of the {self._population} rows of a Dask "
                f"collection, but {call} needs them all: use estimate, or pass X.compute()"
            )
        return self._core

    def __getstate__(self) -> dict[str, Any]:
        """The constructor's arguments and the classes; kernels are rebuilt on demand."""
        data = self._core.data
        state = {name: getattr(data, name) for name in ("X", "y", "X_test", "y_test") if getattr(data, name).shape[0]}
        options = {name: getattr(data.model, name) for name in ("fit_intercept", "sample_weight", "center")}
        groups = data.model.groups if data.model.groups.size else None
        names = {"features": data.model.features.name, "task": data.model.task.name}
        beside = {"classes": self.classes, "population": self._population}
        return state | options | names | beside | {"gamma": self.gamma, "groups": groups}

    def __setstate__(self, state: dict[str, Any]) -> None:
        """y holds the numbers of the classes."""
        given = dict(state)
        beside = given.pop("classes", None), given.pop("population", None)
        Problem.__init__(self, **given)
        self.classes, self._population = beside

    def __repr__(self) -> str:
        data = self._core.data
        classes = "" if self.classes is None else f" in {len(self.classes)} classes"
        return (
            f"Problem({len(data.y)} rows of {data.X.shape[1]} columns{classes}, {len(data.y_test)} test rows, "
            f"gamma={describe_gamma(self.gamma)}, features={data.model.features.name!r}, "
            f"fit_intercept={data.model.fit_intercept})"
        )


def _test_codes(classes: Labels, y_test: Any) -> Labels:
    """A label that training never saw is always predicted wrongly. If none is known, they are spelt another way."""
    codes = codes_among(classes, y_test, "y_test")
    if codes.size and (codes < 0).all():
        raise ValueError(
            f"y_test has labels like {np.ravel(y_test).tolist()[0]!r}, but some must be those of y, "
            f"like {classes.tolist()[0]!r}"
        )
    return codes


def _loo(loo: bool | None) -> bool | None:
    return None if loo is None else flag(loo, "loo")


def _run_trials(
    problem: Problem, axes: Axes, first: int, end: int, options: _TrialOptions
) -> tuple[_core.Grid, list[_core.Errors]]:
    """A worker's share of a simulation."""
    sizes, penalties = axes.for_core()
    raw = problem._core.simulate(sizes, penalties, end - first, first, *options, lambda _: None)
    return _core.Grid(raw), [_core.Errors(trial) for trial in raw.trials]


def kernels(X: Any, X2: Any = None, gamma: Gamma = 0.5) -> tuple[Floats, Floats]:
    """K_cos and K_sin of equation (8) between the rows of X and of X2, not centred. They sum to the RBF kernel."""
    require_same_columns(X, "X", X2, "X2")
    rows = as_rows(X, "X")
    return _core.kernels(rows, rows if X2 is None else as_rows(X2, "X2"), arguments.resolve_gamma(gamma, rows))

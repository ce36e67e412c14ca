"""The steps of a recommendation, and the checks of its arguments."""

from dataclasses import replace
from typing import Any, Literal

import numpy as np

from rffcast import _core
from rffcast._inputs import arguments
from rffcast._inputs.arguments import COSINES, Features, RandomState
from rffcast._inputs.arrays import Floats, as_rows, column_names
from rffcast._inputs.classes import Labels, Task, as_targets, class_targets, encode_labels, predicted_codes
from rffcast._parts.drawing import Drawing, draw_rows
from rffcast._problem import Problem
from rffcast._recommend.clock import Clock
from rffcast._recommend.recommendation import Recommendation
from rffcast._recommend.rows import Rows
from rffcast._recommend.scale import rounded
from rffcast._recommend.search import Found, search
from rffcast._recommend.sizes import FEWEST, Bounded, Curve, Sizer
from rffcast._recommend.task import class_notes, decide
from rffcast._runtime import jobs
from rffcast._runtime.progress import progress

_MOST_COMPONENTS = 2**20
_MEAN_RIDGE = 1e6  # alpha over the total weight at which a model is the mean to six digits
_BOUND_WIDTHS = 4  # the bounds of an estimate are about this many standard errors apart
_RATE_GAIN = 2  # an error rate moves by about this many times the share that the squared error does


def _standardised(rows: Rows) -> Rows:
    """So that each of several targets counts by its own variance."""
    if rows.y.shape[1] == 1 or rows.classifies:
        return rows
    deviations = np.sqrt(rows.baseline_losses().sum(axis=0))
    return replace(rows, y=rows.y / np.where(deviations > 0, deviations, 1))


def _problem(rows: Rows, gamma: Any) -> Problem:
    options: dict[str, Any] = {name: getattr(rows, name) for name in ("features", "fit_intercept", "groups")}
    y, options["task"] = (predicted_codes(rows.y), "classification") if rows.classifies else (rows.y, "regression")
    problem = Problem(rows.X, y, gamma=gamma, sample_weight=rows.weights, **options)
    problem._population = rows.population
    return problem


def _baselines(rows: Rows) -> dict[str, float]:
    """Of predicting the mean, and of always guessing the largest class."""
    baselines = {"mse": float(rows.baseline_losses().sum(axis=0).mean())}
    if rows.classifies:
        by_class = np.bincount(predicted_codes(rows.y), rows.weights)
        baselines["error_rate"] = float(1 - by_class.max() / by_class.sum())
    return baselines


def _the_mean(rows: Rows, largest: int, baselines: dict[str, float]) -> Curve:
    errors = {name: Bounded(*np.full((3, 2), error)) for name, error in baselines.items()}
    return Curve(np.array([min(FEWEST, largest), np.inf]), np.full(2, rounded(_MEAN_RIDGE * rows.total_weight)), errors)


def _a_model(
    rows: Rows, scaled: Rows, found: Found, largest: int, within: float, clock: Clock
) -> tuple[Any, Curve, int]:
    """Gamma, the errors by size, and the size to take. The squared error chooses, as a count of wrong rows is noisy."""
    sizer, problem = Sizer(rows, found, largest), _problem(scaled, found.gamma)
    gamma = found.gamma if found.settled else sizer.narrow(problem, found.gamma, clock)
    hasty = not clock.tick()
    curve = sizer.curve(problem.with_kernel(gamma=gamma), hasty)
    mse = curve.errors["mse"]
    usable = np.where(np.isfinite(mse.high), mse.value, np.inf)[:-1]
    at = int(np.argmax(usable <= (1 + within / (_RATE_GAIN if rows.classifies else 1)) * usable.min()))
    if scaled is not rows:
        del problem  # and its copy of X
        curve = sizer.curve(_problem(rows, gamma), hasty, like=curve)
    errors = {"mse": Bounded(*found.optimism * np.array(curve.errors["mse"]))}
    if rows.classifies:
        rates = found.optimism**_RATE_GAIN * np.array(curve.errors["error_rate"])
        errors["error_rate"] = Bounded(*rates.clip(max=1))
    return gamma, curve._replace(errors=errors), at


def _findings(curve: Curve, at: int, noise: float, groups: int) -> dict[str, Any]:
    """The fields of a Recommendation. `noise` is the relative standard error that the rows leave in the MSE."""
    fields = {"n_components": int(curve.sizes[at]), "alpha": float(curve.alpha[at]), "sizes": curve.sizes[:-1]}
    for name, error in curve.errors.items():
        value, low, high = (float(values[at]) for values in error)
        sampling = noise * value if name == "mse" else np.sqrt((value + 1 / groups) * (1 - value) / groups)
        fields[f"expected_{name}"] = value
        fields[f"expected_{name}_stderr"] = float(np.hypot(sampling, (high - low) / _BOUND_WIDTHS))
        for end, values in zip(("", "_low", "_high"), error, strict=True):
            fields[f"kernel_{name}{end}"], fields[f"size_{name}{end}"] = float(values[-1]), values[:-1]
    return fields | {"method": "forecast" if curve.by_forecast else "simulate"}


def _read(
    drawn: Drawing, task: Task, features: Features, fit_intercept: bool, seed: int
) -> tuple[Rows, Floats, Labels | None]:
    """The checked rows with their groups, the scale of each column, and the classes."""
    X, y, weights, groups, population = drawn
    classes, y = encode_labels(y) if task == "classification" else (None, y)
    targets = as_targets(y)
    model = arguments.model_options(X, 1, features, fit_intercept, weights, groups=groups)
    model.task = _core.Task.__members__[task]
    labels, scales = _core.survey(X, targets, model)
    if labels.max() < 1:
        raise ValueError("X has 1 row of positive weight, but recommend needs at least 2, to leave one out")
    weights = np.ones(len(targets)) if model.sample_weight is None else model.sample_weight
    targets = targets if classes is None else class_targets(y, len(classes))
    rows = Rows(X, targets, weights, labels, features, model.fit_intercept, seed, classes is not None, population)
    return rows, scales, classes


def recommend(
    X: Any,
    y: Any,
    *,
    task: Task | Literal["auto"] = "auto",
    within: float = 0.02,
    max_components: int = 8192,
    bandwidth: Literal["learn", "single"] = "learn",
    groups: Any = None,
    max_seconds: float | None = None,
    random_state: RandomState = 0,
    features: Features = "cos_sin",
    fit_intercept: bool = True,
    sample_weight: Any = None,
    n_jobs: int | None = None,
) -> Recommendation:
    """The gamma and alpha, and the fewest components, whose error on fresh rows is within `within` of the best.

    Args:
        task: "auto" classifies text, booleans and categories, and whole numbers whose order plainly means nothing.
        within: The share by which the error may exceed the best that `max_components` allows.
        bandwidth: "learn" gives a gamma for each column or direction where rows held out show a gain; "single" keeps
            one number.
        groups: A label for each row; rows of one label are left out together. By default, copies and near-copies are.
        max_seconds: After this time it takes the best that it has found so far.
        random_state, features, fit_intercept, sample_weight: As in RFFRidge.
        n_jobs: Spread bandwidths over joblib workers. One process already uses all its cores.
    """
    if not 0 <= arguments.number(within, "within") < np.inf:
        raise ValueError(f"within is {within}, but must be finite and not negative")
    if (largest := arguments.whole(max_components, "max_components")) < 2:
        raise ValueError(f"max_components is {max_components}, but must be at least 2")
    if largest > _MOST_COMPONENTS:
        raise MemoryError(
            f"max_components is {max_components}, but RFFRidge has to train it: give at most {_MOST_COMPONENTS}"
        )
    if not (seconds := np.inf if max_seconds is None else arguments.number(max_seconds, "max_seconds")) >= 0:
        raise ValueError(f"max_seconds is {max_seconds}, but must be None or not negative")
    learns, workers = (
        arguments.choice(bandwidth, "bandwidth", {"learn": True, "single": False}),
        jobs.worker_count(n_jobs),
    )

    with progress("recommend", lines=True) as show:
        clock = Clock(seconds, show)
        drawn = draw_rows(X, y, sample_weight, groups, seed := arguments.seed(random_state))
        drawn = drawn._replace(X=as_rows(drawn.X, "X"))
        task, why = decide(task, drawn.X, drawn.y)
        given, scales, classes = _read(drawn, task, features, fit_intercept, seed)
        harmless = given.classifies and features in COSINES  # a wild row then costs one wrong class
        tame = given if harmless else given.without_wild_rows(scales)
        rows = tame if features in COSINES else given
        scaled, baselines = _standardised(rows), _baselines(rows)
        found = search(scaled, scales, learns, largest, workers, clock)
        # With no intercept, scores that shrink to zero still tell classes apart, and are no guess of the largest.
        if learnt := found.beats_mean or (rows.classifies and not rows.fit_intercept):
            gamma, curve, at = _a_model(rows, scaled, found, largest, within, clock)
        else:
            gamma, curve, at = found.gamma, _the_mean(rows, largest, baselines), 0
    findings = _findings(curve, at, found.noise, rows.count)

    count = np.count_nonzero(rows.weights)
    mean = "the largest class" if rows.classifies else "the mean" if rows.fit_intercept else "zero"
    wild = np.count_nonzero(given.weights) - np.count_nonzero(tame.weights)
    effect = "took no part in the choice" if rows is tame else f"move the centre of {features} features: drop them"
    notes = {
        str(why): why is not None,
        f"Nothing beats predicting {mean} on these rows, so that is what this model does.": not learnt,
        f"Copies and near-copies were left out together: the {count} rows count as {rows.count}.": groups is None
        and rows.count < count,
        f"{wild} rows hold a value far beyond all the others, and {effect}.": wild > 0,
        f"The search stopped after max_seconds = {max_seconds}; this is the best that it had found.": clock.ran_out,
    }
    if classes is not None:
        notes |= class_notes(rows, classes, findings["expected_error_rate"] if learnt else 0, baselines["error_rate"])
    names = column_names(X)
    return Recommendation(
        **findings,
        gamma=gamma,
        classes=classes,
        baseline_mse=baselines["mse"],
        baseline_error_rate=baselines.get("error_rate"),
        importance=found.importance,
        column_names=None if names is None else tuple(map(str, names)),
        notes=tuple(note for note, applies in notes.items() if applies),
        features=features,
        fit_intercept=rows.fit_intercept,
        random_state=rows.seed,
    )

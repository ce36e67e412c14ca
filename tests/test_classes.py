"""Error rates against scikit-learn's classifier on the same features, and labels as people hold them."""

import pickle

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import polars as pl
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from problems import labelled
from rffcast import Problem, RFFRidge
from sklearn.linear_model import RidgeClassifier

plt.switch_backend("agg")

GRID = {"n_components": [16, 200], "alpha": [1e-3, 1]}  # the primal and the dual


def classifier(*data, **options):
    return Problem(*data, task="classification", **{"fit_intercept": True} | options)


@pytest.mark.parametrize("classes", [2, 4])
@pytest.mark.parametrize("case", ["plain", "no intercept", "weights", "groups", "repeats", "all at once"])
def test_error_rates_are_those_of_refitted_classifiers(classes, case, random):
    X, y, X_test, y_test = labelled(48, classes, n_test=40)
    if case in ("repeats", "all at once"):
        X[30:] = X[random.integers(8, size=18)]  # with labels of their own
    weights = random.uniform(0.2, 3, 48) * (np.arange(48) != 5) if case in ("weights", "all at once") else np.ones(48)
    groups = random.integers(20, size=48) if case in ("groups", "all at once") else np.arange(48)
    intercept = case != "no intercept"
    problem = classifier(X, y, X_test, y_test, sample_weight=weights, groups=groups, fit_intercept=intercept)
    found = problem.simulate(**GRID, trials=1, loo=True)
    for i, size in enumerate(GRID["n_components"]):
        features = RFFRidge(size, gamma=0.5, random_state=0).fit(X, X[:, 0], weights).feature_map
        for j, alpha in enumerate(GRID["alpha"]):
            model, rows, wrong = RidgeClassifier(alpha, fit_intercept=intercept), features(X), np.empty(48)
            for out in groups == np.unique(groups)[:, None]:
                wrong[out] = model.fit(rows[~out], y[~out], weights[~out]).predict(rows[out]) != y[out]
            assert_allclose(found.loo_error_rate[i, j], np.average(wrong, weights=weights))
            assert_allclose(
                found.test_error_rate[i, j], 1 - model.fit(rows, y, weights).score(features(X_test), y_test)
            )


@pytest.mark.parametrize(
    "spell",
    [
        lambda k: np.array(["a", "b", "c"])[k],
        lambda k: [10 * int(code) - 5 for code in k],
        lambda k: k / 3,
        lambda k: 2**62 + k,
        lambda k: np.array([b"a", b"b", b"c"])[k][:, None],
        lambda k: [[1, "b", "c"][code] for code in k],
        lambda k: pd.Series(pd.Categorical.from_codes(k, ["a", "b", "c", "unused"])),
        lambda k: pd.DataFrame({"day": pd.to_datetime(k, unit="D")}),
        lambda k: pl.Series([str(code) for code in k], dtype=pl.Categorical),
    ],
)
def test_labels_of_any_type(spell):
    X, y, X_test, y_test = labelled(60, 3)
    codes, test_codes = (np.unique(y).searchsorted(labels) for labels in (y, y_test))
    problem = pickle.loads(pickle.dumps(classifier(X, spell(codes), X_test, spell(test_codes)).with_kernel(gamma=1)))
    expected = classifier(X, codes, X_test, test_codes, gamma=1).simulate(**GRID, trials=2)
    assert_array_equal(problem.simulate(**GRID, trials=2).test_error_rate_trials, expected.test_error_rate_trials)
    assert len(problem.classes) == 3
    assert "in 3 classes" in repr(problem)


@pytest.mark.parametrize("classes", [2, 3])
def test_a_test_label_that_training_never_saw_is_wrong(classes):
    X, y, X_test, y_test = labelled(60, classes, n_test=30)
    known = classifier(X, y, X_test[10:], y_test[10:]).simulate(**GRID, trials=2)
    found = classifier(X, y, X_test, ["new"] * 10 + list(y_test[10:])).simulate(**GRID, trials=2)
    assert_allclose(30 * found.test_error_rate, 10 + 20 * known.test_error_rate)


def test_a_class_of_one_row_is_wrong_when_it_is_left_out():
    X, y = np.r_[np.linspace(-2, -1, 10), np.linspace(1, 2, 9), 5][:, None], ["a"] * 10 + ["b"] * 9 + ["c"]
    assert_allclose(classifier(X, y).simulate(n_components=200, alpha=0.01, trials=2).loo_error_rate, 1 / 20)


@pytest.mark.parametrize(
    ("y", "y_test", "message"),
    [
        (["a"] * 3, None, "only one class, 'a'"),
        (["a", None, "b"], None, "y has None in row 1"),
        ([0, 1, np.nan], None, "y has nan in row 2"),
        (pd.array(["a", "b", None], "string"), None, "in row 2, but every row must have a label"),
        (np.ma.array([1, 2, 3], mask=[0, 1, 0]), None, "in row 1"),
        (np.eye(3), None, "one label for each row"),
        (["a", "b"], None, "y has 2 rows"),
        (["a", "b", "a"], ["a", "b", None], "y_test has None in row 2"),
        (["1", "2", "1"], [1, 2, 1], "y_test has labels like 1, but some must be those of y, like '1'"),
    ],
)
def test_bad_labels(y, y_test, message):
    with pytest.raises(ValueError, match=message):
        classifier(np.eye(3), y, None if y_test is None else np.eye(3), y_test)


def test_a_regression_on_text_names_the_task():
    with pytest.raises(ValueError, match="task='classification'"):
        Problem(np.eye(3), ["a", "b", "a"])


@pytest.mark.parametrize(("budget", "trials", "source"), [(25, 8, "simulated"), (0, None, "extrapolated")])
@pytest.mark.parametrize(("classes", "n_test"), [(2, 0), (4, 1000)])
def test_estimated_error_rates_hold_the_real_ones(budget, trials, source, classes, n_test):
    rows = 4500 if source == "simulated" else 1500  # too many to forecast
    problem = classifier(*labelled(rows, classes, n_test=n_test)[: 4 if n_test else 2], gamma=2)
    grid = {"n_components": [24, 96, 256], "alpha": [0.03, 1, 30]}
    found = problem.estimate(**grid, budget=budget, trials=trials, pilot_components=128)
    real = problem.simulate(**grid, trials=24, random_state=1)
    rate = real.test_error_rate if n_test else real.loo_error_rate
    assert (found.source == source).all()
    assert ((found.error_rate_low <= rate) & (rate <= found.error_rate_high)).all()
    assert np.median(found.error_rate_high / found.error_rate_low) < 1.6
    assert_allclose(found.error_rate, rate, rtol=0.15)
    assert found.best().error_rate_high == found.error_rate_high.min()


def test_results_show_the_error_rate():
    problem, grid = classifier(*labelled(80, 3)), {"n_components": [16, 64, 256], "alpha": 0.1}
    real = problem.simulate(**grid, trials=3, n_jobs=2)
    for result in (real, problem.estimate(**grid)):
        assert "error_rate" in repr(result)
        assert any("error_rate" in name for name in pickle.loads(pickle.dumps(result)).to_frame())
        assert result.plot().get_ylabel() == "error rate"
    plane = problem.simulate(n_components=range(8, 64, 8), alpha=np.geomspace(0.01, 10, 7), trials=1)
    assert plane.plot().figure.axes[1].get_ylabel() == "test error rate"
    plt.close("all")

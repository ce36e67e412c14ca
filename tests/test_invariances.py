import numpy as np
import rffcast
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from problems import FEATURES, assert_same, table
from scipy.stats import ortho_group

ERRORS = ["train_mse", "test_mse", "loo_mse"]
seeds = st.integers(0, 10**6)
data = st.builds(table, st.integers(3, 50), st.integers(2, 12), st.integers(1, 20), st.sampled_from([None, 3]), seeds)
models = st.fixed_dictionaries(
    {"gamma": st.floats(0.1, 10), "features": st.sampled_from(FEATURES), "fit_intercept": st.booleans()}
)
points = st.fixed_dictionaries({"N": st.integers(1, 200), "lam": st.floats(-5, 2).map(lambda power: 10**power)})


def forecast(arrays, model, point, **options):
    return rffcast.Problem(*arrays, **model).forecast(**point, loo=True, **options)


def both(arrays, model, point):
    problem = rffcast.Problem(*arrays, **model)
    return problem.forecast(**point, loo=True), problem.simulate(**point, loo=True, trials=2)


@given(data, models, points, seeds)
def test_row_order(arrays, model, point, seed):
    X, y, X_test, y_test = arrays
    order = np.random.default_rng(seed).permutation(len(X))
    shuffled = X[order], y[order], X_test[::-1], y_test[::-1]
    for found, expected in zip(both(shuffled, model, point), both(arrays, model, point), strict=True):
        assert_same(found, expected, names=ERRORS)


@given(data, models, points, seeds, st.floats(-1000, 1000))
def test_rotation_and_shift(arrays, model, point, seed, shift):
    X, y, X_test, y_test = arrays
    turn = ortho_group.rvs(X.shape[1], random_state=seed)
    assert_same(
        forecast((X @ turn + shift, y, X_test @ turn + shift, y_test), model, point), forecast(arrays, model, point)
    )


@given(data, models, points, st.integers(-60, 60))
def test_scale_of_y(arrays, model, point, power):
    X, y, X_test, y_test = arrays
    scaled = X, y * 10.0**power, X_test, y_test * 10.0**power
    for found, expected in zip(both(scaled, model, point), both(arrays, model, point), strict=True):
        for name in ERRORS:
            assert_allclose(getattr(found, name), getattr(expected, name) * 100.0**power, rtol=1e-6)


@given(data, models, points)
def test_the_two_unit_systems(arrays, model, point):
    X, y, X_test, y_test = arrays
    scale = np.sqrt(2 * model["gamma"])
    theirs = {"n_components": 2 * point["N"], "alpha": len(X) * point["lam"] / point["N"]}
    assert_same(
        forecast(arrays, model, theirs), forecast((scale * X, y, scale * X_test, y_test), model | {"gamma": 0.5}, point)
    )


@given(data, models, points)
def test_the_two_engines(arrays, model, point):
    assert_same(forecast(arrays, model, point, method="spectral"), forecast(arrays, model, point, method="cholesky"))


@given(data, models, points, st.floats(-1e4, 1e4))
def test_an_intercept_absorbs_a_constant(arrays, model, point, constant):
    X, y, X_test, y_test = arrays
    model = model | {"fit_intercept": True}
    moved = both((X, y + constant, X_test, y_test + constant), model, point)
    for found, expected in zip(moved, both(arrays, model, point), strict=True):
        assert_same(found, expected, names=ERRORS)


@given(data, models, seeds)
def test_integer_weights_are_repeated_rows(arrays, model, seed):
    X, y, X_test, y_test = arrays
    counts = np.random.default_rng(seed).integers(0, 4, len(X))
    counts[:2] = 2
    point = {"n_components": 20, "alpha": 0.1}
    repeated = both((X.repeat(counts, axis=0), y.repeat(counts, axis=0), X_test, y_test), model, point)
    for found, expected in zip(both(arrays, model | {"sample_weight": counts}, point), repeated, strict=True):
        assert_same(found, expected, names=["train_mse", "test_mse"])

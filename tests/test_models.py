"""simulate and RFFRidge against scikit-learn and NumPy on the same features."""

import numpy as np
import pytest
import rffcast
from numpy.testing import assert_allclose, assert_array_equal
from problems import COSINES, FEATURES, table
from rffcast import RFFRidge, datasets
from sklearn.kernel_approximation import RBFSampler
from sklearn.linear_model import Lasso, Ridge, RidgeCV
from sklearn.metrics.pairwise import rbf_kernel
from sklearn.model_selection import GridSearchCV, cross_val_predict
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import parametrize_with_checks


@parametrize_with_checks([RFFRidge(gamma=0.1, random_state=0), RFFRidge()])
def test_scikit_learn_conventions(estimator, check):
    check(estimator)


@pytest.mark.parametrize("features", COSINES)
@pytest.mark.parametrize("n_components", [40_000, 40_001])
def test_gram_matrix_tends_to_the_rbf_kernel(features, n_components):
    X, y, *_ = table(20)
    Phi = RFFRidge(n_components, gamma=1.3, features=features, random_state=0).fit(X, y).feature_map(X)
    assert_allclose(Phi @ Phi.T, rbf_kernel(X, gamma=1.3), atol=0.025)


@pytest.mark.parametrize("gamma", [0.5, 1e9, 1e14])  # the last is past the vectorised cosine's range
def test_features_are_what_the_attributes_say(gamma):
    X, y, *_ = table(40, p=1)
    model = RFFRidge(7, gamma=gamma, random_state=0).fit(X, y)
    angles = (X - model.center_) @ model.frequencies_.T + model.phases_
    expected = np.stack([np.cos(angles), np.sin(angles)], axis=2).reshape(40, 8)[:, :7] * np.sqrt(2 / 7)
    assert_allclose(model.feature_map(X), expected, atol=1e-15)


@pytest.mark.parametrize("features", FEATURES)
@pytest.mark.parametrize("fit_intercept", [False, True])
@pytest.mark.parametrize(("n", "n_components"), [(60, 15), (60, 201), (9000, 300), (300, 9001)])
def test_fit_is_ridge_on_the_features(features, fit_intercept, n, n_components, random):
    X, y, X_test, _ = table(n, targets=2)
    X[4] = X[7]
    weights = random.integers(0, 4, n) * 0.7
    model = RFFRidge(n_components, 0.05, features=features, fit_intercept=fit_intercept, random_state=1).fit(
        X, y, weights
    )
    ridge = Ridge(0.05, fit_intercept=fit_intercept).fit(model.feature_map(X), y, weights)
    assert_allclose(model.coef_, ridge.coef_, atol=1e-8)
    assert_allclose(model.predict(X_test), ridge.predict(model.feature_map(X_test)), atol=1e-8)


@pytest.mark.parametrize("fit_intercept", [False, True])
@pytest.mark.parametrize(("p", "n_components"), [(6, 10), (6, 45), (6, 300), (2, 30), (2, 300)])
def test_no_penalty_gives_the_least_norm_with_repeated_rows(fit_intercept, p, n_components):
    X, y, *_ = table(60, p=p)
    X[40:] = X[:20]
    model = RFFRidge(n_components, 0, 0.5, fit_intercept=fit_intercept, random_state=0).fit(X, y)
    Phi = model.feature_map(X)
    expected = np.linalg.lstsq(Phi - fit_intercept * Phi.mean(axis=0), y - fit_intercept * y.mean(), rcond=1e-13)[0]
    assert_allclose(model.coef_, expected, atol=1e-5 * np.abs(expected).max())


@pytest.mark.parametrize("features", FEATURES)
@pytest.mark.parametrize("fit_intercept", [False, True])
@pytest.mark.parametrize(
    "alphas", [[0.3], np.geomspace(1e-3, 10, 7), [1e-13, 0.1]], ids=["cholesky", "reduction", "svd"]
)
def test_a_trial_has_the_errors_of_refitting(features, fit_intercept, alphas, random):
    X, y, X_test, y_test = table(24, p=2, targets=2)
    X[2] = X[3] = X[11]
    weights, sizes = random.uniform(0.5, 2, 24), [90, 7, 18, 7]
    alphas = np.maximum(alphas, 1e-9 if features == "sign" else 0)  # signs are exactly dependent: below it, NaN
    options = {"gamma": 0.3, "features": features, "fit_intercept": fit_intercept}
    s = rffcast.Problem(X, y, X_test, y_test, sample_weight=weights, **options).simulate(
        n_components=sizes, alpha=alphas, trials=1, random_state=5, loo=True
    )
    for (i, j), alpha in np.ndenumerate(s.alpha):
        model = RFFRidge(sizes[i], alpha, random_state=5, **options).fit(X, y, weights)
        Phi, ridge = model.feature_map(X), Ridge(alpha, fit_intercept=fit_intercept, solver="svd")
        left_out = [
            ridge.fit(Phi[keep], y[keep], weights[keep]).predict(Phi[~keep])[0] for keep in ~np.eye(24, dtype=bool)
        ]
        ridge.fit(Phi, y, weights)
        expected = [
            np.average((ridge.predict(Phi) - y) ** 2, axis=0, weights=weights).mean(),
            np.mean((ridge.predict(model.feature_map(X_test)) - y_test) ** 2),
            np.average((left_out - y) ** 2, axis=0, weights=weights).mean(),
        ]
        assert_allclose([s.train_mse[i, j], s.test_mse[i, j], s.loo_mse[i, j]], expected, rtol=1e-4)


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("alpha", [1e-13, 1e-16])
def test_leaving_out_rows_whose_leverage_is_almost_one(seed, alpha):
    random = np.random.default_rng(seed)
    X, y = random.standard_t(5, (40, 2)), random.normal(size=40)
    Phi = RFFRidge(36, gamma=0.1, random_state=seed).fit(X, y).feature_map(X)
    left_out = cross_val_predict(Ridge(alpha, solver="svd"), Phi, y, cv=40)
    problem = rffcast.Problem(X, y, gamma=0.1, fit_intercept=True)
    s = problem.simulate(n_components=36, alpha=alpha, trials=1, random_state=seed)
    assert_allclose(s.loo_mse, np.mean((left_out - y) ** 2), rtol=1e-6)


@pytest.mark.parametrize(("n", "n_components"), [(1500, 950), (950, 1500)])
def test_many_penalties_on_an_order_that_the_blas_shares_among_its_threads(n, n_components):
    X, y, X_test, y_test = table(n)
    alphas = np.geomspace(1e-3, 10, 7)
    s = rffcast.Problem(X, y, X_test, y_test, fit_intercept=True).simulate(
        n_components=n_components, alpha=alphas, trials=1, loo=True
    )
    Phi = RFFRidge(n_components, gamma=0.5, random_state=0).fit(X, y).feature_map(X)
    assert_allclose(s.loo_mse, RidgeCV(alphas, store_cv_results=True).fit(Phi, y).cv_results_.mean(axis=0), rtol=1e-7)


def test_simulate_streams_rows_that_no_forecast_could_hold():
    X, y, X_test, y_test = table(150_000, p=3)
    s = rffcast.Problem(X, y, X_test, y_test).simulate(n_components=[32, 256], alpha=1, trials=1)
    model = RFFRidge(256, 1, 0.5, fit_intercept=False, random_state=0).fit(X, y)
    assert_allclose(s.train_mse[1], np.mean((model.predict(X) - y) ** 2))


def test_trials_are_summed_up_and_do_not_depend_on_the_grid():
    problem = rffcast.Problem(*table())
    s = problem.simulate(N=[5, 50], lam=[0.1, 1, 10], trials=7)
    assert s.test_mse_trials.shape == (7, 2, 3)
    assert_allclose(s.test_mse, s.test_mse_trials.mean(axis=0))
    assert_allclose(s.train_mse_stderr, s.train_mse_trials.std(axis=0, ddof=1) / np.sqrt(7))
    assert_allclose(problem.simulate(N=5, lam=1, trials=3).test_mse_trials, s.test_mse_trials[:3, 0, 1])
    assert problem.simulate(N=5, lam=1, trials=7, random_state=1).test_mse != s.test_mse[0, 1]


@pytest.mark.parametrize("n_components", [100, 700])
def test_forecast_matches_rbf_sampler_and_ridge_cv(n_components, random):
    X, y, X_test, y_test = datasets.fashion(300, 300)
    y, y_test, weights = y + 3, y_test + 3, random.uniform(0.3, 3, 300)
    errors = []
    for seed in range(25):
        model = make_pipeline(RBFSampler(gamma="scale", n_components=n_components, random_state=seed), RidgeCV([0.3]))
        model.fit(X, y, ridgecv__sample_weight=weights)
        errors.append([np.mean((model.predict(X_test) - y_test) ** 2), -model[-1].best_score_ / weights.mean()])
    problem = rffcast.Problem.from_estimator(model, X, y, X_test, y_test, sample_weight=weights)
    f = problem.forecast(n_components=n_components, alpha=0.3, loo=True)
    assert_allclose([f.test_mse, f.loo_mse], np.mean(errors, axis=0), rtol=0.07)


def test_from_estimator_applies_earlier_steps_and_leaves_the_model_alone():
    X, y, X_test, y_test = table()
    model = make_pipeline(StandardScaler(), RFFRidge(gamma=0.1))
    scaler = StandardScaler().fit(X)
    expected = rffcast.Problem(scaler.transform(X), y, scaler.transform(X_test), y_test, gamma=0.1, fit_intercept=True)
    found = rffcast.Problem.from_estimator(model, X, y, X_test, y_test)
    assert_array_equal(found.forecast(N=20, alpha=1).test_mse, expected.forecast(N=20, alpha=1).test_mse)
    assert not hasattr(model[0], "mean_")
    with pytest.raises(ValueError, match=r"model is .*must be an RFFRidge"):
        rffcast.Problem.from_estimator(make_pipeline(RBFSampler(), Lasso()), X, y)


def test_grid_search_over_a_pipeline():
    X, y, *_ = table(200)
    search = GridSearchCV(
        make_pipeline(StandardScaler(), RFFRidge(200, random_state=0)), {"rffridge__gamma": [0.05, 50]}
    )
    assert search.fit(X, y).best_params_ == {"rffridge__gamma": 0.05}

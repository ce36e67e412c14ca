import numpy as np
import pandas as pd
import pytest
import rffcast
from matplotlib.figure import Figure
from problems import table
from rffcast import datasets
from sklearn.kernel_approximation import RBFSampler
from sklearn.linear_model import Ridge
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline


def error_of(model, X, y, X_test, y_test):
    return np.mean((model.fit(X, y).predict(X_test) - y_test) ** 2)


@pytest.mark.parametrize("arrays", [datasets.fashion(200, 800), table(200, n_test=2000)], ids=["images", "table"])
def test_as_good_as_a_grid_search(arrays):
    grid = {"rbfsampler__gamma": [0.03, 0.2, 1], "ridge__alpha": [1e-3, 0.03, 1]}
    search = GridSearchCV(make_pipeline(RBFSampler(n_components=512, random_state=0), Ridge()), grid, cv=3)
    assert error_of(rffcast.recommend(*arrays[:2]).to_estimator(), *arrays) < 1.08 * error_of(search, *arrays)


def test_expected_mse_holds_on_fresh_rows_after_all_the_choosing():
    ratios, scores = [], []
    for seed in range(8):
        X, y, X_test, y_test = table(250, p=12, n_test=3000, seed=seed)
        r = rffcast.recommend(X, y, max_components=512)
        fresh = error_of(r.to_estimator(), X, y, X_test, y_test)
        ratios.append(fresh / r.expected_mse)
        scores.append((fresh - r.expected_mse) / r.expected_mse_stderr)
        assert r.baseline_mse == pytest.approx(y.var() * (250 / 249) ** 2)
    assert np.median(ratios) == pytest.approx(1, abs=0.12)
    assert np.abs(scores).max() < 3


def test_the_bounds_of_kernel_mse_hold_the_full_kernel(random):
    X, y, *_ = table(150)
    weights = random.uniform(1, 500, 150)
    r = rffcast.recommend(X, y, sample_weight=weights, bandwidth="single")
    whole = rffcast.Problem(X, y, gamma=r.gamma, fit_intercept=True, sample_weight=weights)
    assert r.kernel_mse_low < whole.forecast(N=np.inf, alpha=r.alpha).loo_mse < r.kernel_mse_high < 2 * r.kernel_mse_low
    assert r.plot(Figure().subplots()).collections


def test_it_takes_the_fewest_components_that_are_enough():
    X, y, *_ = datasets.fashion(200, 0)
    strict, loose = (rffcast.recommend(X, y, within=within, max_components=3000) for within in (0, 0.3))
    assert (strict.n_components, loose.method) == (3000, "forecast")
    assert loose.n_components == loose.sizes[loose.size_mse <= 1.3 * loose.size_mse.min()].min() < 1000
    assert rffcast.recommend(*table(300, p=2, noise=1)[:2]).n_components == 128


@pytest.mark.parametrize("trend", [0, 3])
def test_it_finds_a_bandwidth_far_from_the_start(trend, random):
    X = random.uniform(-1, 1, (400, 1))
    r = rffcast.recommend(X, trend * X[:, 0] + np.sin(60 * X[:, 0]) + 0.1 * random.normal(size=400))
    assert r.gamma > 50
    assert r.expected_mse < 0.03


def test_noise_does_not_lure_it_to_a_wide_kernel_that_fails_on_an_outlier():
    for seed in range(6):
        X, y, *_ = table(300, p=4, seed=seed)
        y = X[:, 0] + 0.3 * X[:, 1] ** 2 + np.random.default_rng(seed).normal(size=300)
        far = rffcast.recommend(X, y).to_estimator().fit(X, y).predict([[0, 15, 15, 0]])
        assert abs(far) < 5


def test_data_without_noise_are_fitted_closely():
    assert rffcast.recommend(*table(200, p=2, noise=0)[:2]).expected_mse < 1e-4


def test_many_rows_get_more_components_while_that_pays():
    arrays = table(7000, p=12, n_test=6000, noise=0.1)
    r = rffcast.recommend(*arrays[:2], max_components=1024, bandwidth="single")
    assert r.n_components == 1024
    assert error_of(r.to_estimator(), *arrays) == pytest.approx(r.expected_mse, rel=0.2)


def test_a_few_columns_among_many_are_found_and_named(random):
    X = pd.DataFrame(random.normal(size=(2500, 20))).add_prefix("x")
    y = X.x3 * np.sin(2 * X.x7) + 0.1 * random.normal(size=2500)
    arrays = X[:1000], y[:1000], X[1000:], y[1000:]
    learned, single = (rffcast.recommend(*arrays[:2], bandwidth=bandwidth) for bandwidth in ("learn", "single"))
    assert isinstance(single.gamma, float)
    assert error_of(learned.to_estimator(), *arrays) < 0.2 * error_of(single.to_estimator(), *arrays)
    assert learned.importance[[3, 7]].sum() > 0.95
    assert "'x7'" in repr(learned)


def test_a_direction_gets_a_matrix_and_an_even_target_one_number(random):
    X = random.normal(size=(600, 6))
    noise, direction = 0.1 * random.normal(size=600), np.ones(6) / np.sqrt(6)
    gamma = rffcast.recommend(X, np.sin(2 * X @ direction) + noise).gamma
    assert direction @ gamma @ direction > 0.9 * gamma.trace()
    assert isinstance(rffcast.recommend(X, np.exp(-(X**2).mean(axis=1)) + noise).gamma, float)


def test_each_target_counts_by_its_own_variance(random):
    X = random.normal(size=(900, 3))
    y = np.c_[np.sin(2 * X[:, 0]), 1000 * random.normal(size=900)]
    r = rffcast.recommend(X[:400], y[:400])
    assert np.mean((r.to_estimator().fit(X[:400], y[:400]).predict(X[400:]) - y[400:])[:, 0] ** 2) < 0.1
    assert r.expected_mse == pytest.approx(1000**2 / 2, rel=0.2)


def test_named_groups_are_left_out_together(random):
    people = np.repeat(np.arange(30), 10)
    X, y = random.normal(size=(30, 8))[people] + 0.3 * random.normal(size=(300, 8)), random.normal(size=30)[people]
    assert rffcast.recommend(X, y, groups=np.arange(300)).r2 > 0.8
    assert "Nothing beats predicting the mean" in repr(rffcast.recommend(X, y, groups=people))


def test_a_few_groups_of_unequal_size_still_give_a_model():
    X, y, *_ = table(400)
    assert rffcast.recommend(X, y, groups=np.repeat(range(4), [10, 30, 60, 300])).r2 > 0.5


def test_a_target_that_categories_fix_is_learnt(random):
    codes = random.integers(8, size=400)
    X, y = np.eye(8)[codes], random.normal(size=8)[codes]
    r = rffcast.recommend(X, y)
    assert max(r.expected_mse, error_of(r.to_estimator(), X, y, X, y)) < 1e-3


def test_max_seconds_returns_the_best_so_far():
    arrays = table(2000, n_test=1000)
    r = rffcast.recommend(*arrays[:2], max_seconds=0)
    assert "max_seconds" in r.notes[-1]
    assert error_of(r.to_estimator(), *arrays) == pytest.approx(r.expected_mse, rel=0.25)
    assert r.r2 > 0.7


@pytest.mark.parametrize(
    "change", [{"within": -1}, {"max_components": 1}, {"features": "tanh"}, {"bandwidth": "many"}, {"max_seconds": -1}]
)
def test_bad_arguments(change):
    with pytest.raises(ValueError, match=f"{next(iter(change))} is"):
        rffcast.recommend(*table()[:2], **change)

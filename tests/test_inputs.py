"""Arrays as people hold them, and the errors for those that cannot be used."""

import numpy as np
import pandas as pd
import polars as pl
import pytest
import rffcast
from numpy.testing import assert_allclose, assert_array_equal
from problems import table
from rffcast import RFFRidge
from scipy import sparse

X, y, X_test, y_test = table(30, p=3)


def answers(X, y):
    problem = rffcast.Problem(X, y, gamma="scale")
    return [
        problem.forecast(N=10, lam=0.1).loo_mse,
        problem.simulate(N=10, lam=0.1, trials=2).loo_mse,
        *RFFRidge(20, random_state=0).fit(X, y).predict(X),
        rffcast.recommend(X, y, max_components=128).expected_mse,
    ]


def read_only(values):
    values = values.copy()
    values.flags.writeable = False
    return values


FORMS = {
    "float32 near 500": lambda X: (500 + np.abs(X) / 3).astype(np.float32),
    "integers": lambda X: (9 * X).astype(np.int8),
    "booleans": lambda X: X > 0,
    "lists": np.ndarray.tolist,
    "objects": lambda X: X.astype(object),
    "big-endian": lambda X: X.astype(">f8"),
    "strided": lambda X: np.repeat(X, 2, axis=1)[:, ::2],
    "column-major": np.asfortranarray,
    "read-only": read_only,
    "sparse matrix": sparse.csr_matrix,
    "sparse array": sparse.coo_array,
    "pandas": lambda X: pd.DataFrame(X, columns=list("abc")).astype({"a": "Float64"}),
    "polars": lambda X: pl.DataFrame(X, schema=list("abc")),
}


@pytest.mark.parametrize("form", FORMS)
def test_any_form_of_X_gives_the_result_of_float64(form):
    held = FORMS[form](X)
    clean = np.array(held.toarray() if sparse.issparse(held) else held, dtype=np.float64)
    assert_allclose(answers(held, y), answers(clean, y), rtol=1e-9)


@pytest.mark.parametrize(
    "held",
    [y[:, None], list(y), pd.Series(y), pl.Series(y), pd.DataFrame({"y": y})],
    ids=lambda held: type(held).__name__,
)
def test_any_form_of_y(held):
    assert_array_equal(answers(X, held), answers(X, y))


def test_memory_maps(tmp_path):
    np.save(tmp_path / "X.npy", X)
    assert_array_equal(answers(np.load(tmp_path / "X.npy", mmap_mode="r"), y), answers(X, y))


def test_inputs_are_copied_and_never_modified():
    arrays = [values.copy() for values in (X, y, X_test, y_test, np.abs(y))]
    problem = rffcast.Problem(*arrays[:4], sample_weight=arrays[4], fit_intercept=True)
    before = problem.simulate(N=5, lam=1).test_mse
    problem.forecast(N=5, lam=1)
    RFFRidge().fit(arrays[0], arrays[1], arrays[4])
    for held, original in zip(arrays, (X, y, X_test, y_test, np.abs(y)), strict=True):
        assert_array_equal(held, original)
        held[:] = 0
    assert problem.simulate(N=5, lam=1).test_mse == before


def spoilt(value, dtype=float):
    values = X.astype(dtype)
    values[4, 1] = value
    return values


@pytest.mark.parametrize("use", [rffcast.Problem, rffcast.recommend, RFFRidge().fit])
@pytest.mark.parametrize(
    ("bad", "message"),
    [
        (spoilt(np.nan), "X has NaN in row 4, column 1"),
        (spoilt(-np.inf), "X has -inf in row 4, column 1"),
        (spoilt(1e200), r"X has 1e\+200 in row 4, column 1"),
        (spoilt(None, object), "X has (None|NaN) in row 4, column 1"),
        (spoilt("tall", object).tolist(), "X has 'tall' in row 4, column 1"),
        (spoilt(2j, complex), "X has 2j in row 4, column 1"),
        (np.ma.masked_invalid(spoilt(np.nan)), "X has NaN in row 4, column 1"),
        (pd.DataFrame(spoilt(np.nan), columns=list("abc")).astype("Float64"), "row 4, column 'b'"),
        (pd.DataFrame({"a": y, "town": "Oslo"}), "X has 'Oslo' in row 0, column 'town'"),
        (pl.DataFrame({"a": y, "b": [1.0] * 29 + [None]}), "row 29, column 'b'"),
        (X[:, 0], r"X has shape \(30,\)"),
        (X[:0], r"X has shape \(0, 3\)"),
        (X[:, :0], r"X has shape \(30, 0\)"),
    ],
)
def test_bad_values_are_named(use, bad, message):
    with pytest.raises(ValueError, match=message):
        use(bad, y)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"y": y[1:]}, "y has 29 rows"),
        ({"y": y * np.nan}, "y has NaN"),
        ({"X_test": X_test[:, 1:]}, "X_test has 2 columns"),
        ({"X_test": X_test[:0], "y_test": y_test[:0]}, r"X_test has shape \(0, 3\)"),
        ({"y_test": y_test[1:]}, "y_test has 24 rows"),
        ({"y_test": X_test}, "y_test has 3 columns"),
        ({"y_test": None}, "y_test is None"),
        (
            {"X": pd.DataFrame(X, columns=list("abc")), "X_test": pd.DataFrame(X_test, columns=list("acb"))},
            "X_test has the columns",
        ),
        ({"gamma": 0}, "gamma is 0"),
        ({"gamma": np.nan}, "gamma is nan"),
        ({"gamma": "auto"}, "gamma is 'auto'"),
        ({"features": "tanh"}, "features is 'tanh'"),
        ({"fit_intercept": "no"}, "fit_intercept is 'no'"),
        ({"sample_weight": -np.ones(30)}, "sample_weight is -1"),
        ({"sample_weight": np.zeros(30)}, "sample_weight is zero"),
        ({"sample_weight": np.ones(3)}, "sample_weight has 3 entries"),
    ],
)
def test_bad_problems(change, message):
    with pytest.raises(ValueError, match=message):
        rffcast.Problem(**{"X": X, "y": y, "X_test": X_test, "y_test": y_test} | change)


@pytest.mark.parametrize(
    ("method", "change", "message"),
    [
        ("forecast", {"N": 0.5}, "N is 0.5"),
        ("forecast", {"N": np.nan}, "N is nan"),
        ("forecast", {"N": []}, "N is empty"),
        ("forecast", {"N": [[1]]}, "N has shape"),
        ("forecast", {"N": "many"}, "N is 'many'"),
        ("forecast", {"lam": [1, -1]}, "lam is -1"),
        ("forecast", {"lam": np.inf}, "lam is inf"),
        ("forecast", {"alpha": 1}, "one of lam and alpha; got both"),
        ("forecast", {"N": None}, "one of N and n_components; got neither"),
        ("forecast", {"rtol": 0}, "rtol is 0"),
        ("forecast", {"method": "fast"}, "method is 'fast'"),
        ("simulate", {"N": np.inf}, "N is inf"),
        ("simulate", {"N": 2.2}, "N is 2.2"),
        ("simulate", {"trials": 0}, "trials is 0"),
        ("simulate", {"random_state": -1}, "random_state is -1"),
        ("simulate", {"n_jobs": 0}, "n_jobs is 0"),
        ("pointwise", {}, "X_test was not given"),
        ("resolvent", {"N": [5, 6]}, "N has 2 values"),
        ("resolvent", {"lam": 0}, "diverges"),
    ],
)
def test_bad_calls(method, change, message):
    with pytest.raises(ValueError, match=message):
        getattr(rffcast.Problem(X, y), method)(**{"N": 5, "lam": 1} | change)


def test_too_large_is_refused(random):
    rows = random.normal(size=(300_000, 2))
    with pytest.raises(MemoryError, match=r"300000 distinct rows needs \d+ GB.*simulate"):
        rffcast.Problem(rows, rows[:, 0]).forecast(N=10, lam=1)
    problem = rffcast.Problem(X, y)
    for call in (
        lambda: problem.forecast(N=np.arange(1, 10**6), lam=np.ones(10**6)),
        lambda: problem.forecast(N=range(1, 10**12), lam=1),
        lambda: problem.simulate(n_components=10**13, lam=1),
        lambda: problem.simulate(N=1, lam=1, trials=10**13),
        lambda: RFFRidge(10**30).fit(X, y),
        lambda: rffcast.recommend(X, y, max_components=10**13, within=0),
        lambda: rffcast.kernels(rows),
    ):
        with pytest.raises(MemoryError, match=r"GB|at most"):
            call()

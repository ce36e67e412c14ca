"""Small data sets, and comparisons of whole results."""

import numpy as np
from numpy.testing import assert_allclose

ENGINES = ["cholesky", "spectral"]
COSINES, ACTIVATIONS = ["cos_sin", "random_phase"], ["relu", "sign", "erf"]
FEATURES = COSINES + ACTIVATIONS
DIAGNOSTICS = {"numerical_error", "dispersion", "drift", "reliable"}


def table(n=60, p=6, n_test=25, targets=None, seed=0, noise=0.2):
    """X, y, X_test, y_test with mean ‖x‖² near 1 and a smooth target."""
    random = np.random.default_rng(seed)
    X = random.normal(size=(n + n_test, p)) / np.sqrt(p)
    y = (
        np.sin(X @ random.normal(size=(p, targets or 1)) * 1.5)
        + 0.5
        + noise * random.normal(size=(len(X), targets or 1))
    )
    y = y if targets else y[:, 0]
    return X[:n], y[:n], X[n:], y[n:]


def labelled(n=60, classes=2, n_test=25, seed=0):
    """The same with text for y: the largest of some noisy targets."""
    X, y, X_test, y_test = table(n, 4, n_test, classes, seed)
    names = np.array([f"class {k}" for k in range(classes)])
    return X, names[y.argmax(axis=1)], X_test, names[y_test.argmax(axis=1)]


def assert_same(found, expected, rtol=1e-5, atol=1e-13, names=None):
    found, expected = found.columns(), expected.columns()
    assert found.keys() == expected.keys()
    for name in names or found.keys() - DIAGNOSTICS:
        assert_allclose(found[name], expected[name], rtol=rtol, atol=atol, err_msg=name)

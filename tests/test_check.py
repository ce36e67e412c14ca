"""The values behind `reliable`, and that the verdict is a property of the point alone."""

from itertools import product

import numpy as np
import pytest
import rffcast
from numpy.testing import assert_allclose
from problems import ACTIVATIONS, COSINES, FEATURES, table
from rffcast import _core, datasets, reference


def probes(features, x, at):
    values, weights = _core.draw_probes(_core.Features.__members__[features], x, at)
    return values.reshape(len(at), 2, -1), weights


@pytest.mark.parametrize(("features", "scale"), [*product(FEATURES, [1]), *product(ACTIVATIONS, [0.3])])
def test_the_weighted_probes_stand_for_ordinary_frequencies(features, scale):
    """At the smaller scale some of the biases are narrowed."""
    X = scale * table(40, p=3)[0]
    values, weights = probes(features, X, X)
    expected = reference.kernels(X, X)
    if features != "cos_sin":
        expected[:] = expected.mean(axis=0) if features in COSINES else reference.activation_kernel(X, features) / 2
    terms = np.einsum("isj,ksj,j->sikj", values, values, weights)
    off = np.abs(terms.sum(axis=3) - expected)
    assert off.mean() < 0.025 or features == "relu"  # whose products are not bounded
    assert (off < 4 * terms.std(axis=3) * np.sqrt(len(weights))).all()
    assert abs(weights.sum() - 1) < 3 * weights.std() * np.sqrt(len(weights))


@pytest.mark.parametrize("features", FEATURES)
@pytest.mark.parametrize("fit_intercept", [False, True])
@pytest.mark.parametrize("point", [{"N": 15, "lam": 1e-3}, {"N": 200, "lam": 0.1}])
def test_drift_and_dispersion_agree_with_the_reference(features, fit_intercept, point, random):
    X, y, X_test, y_test = table(targets=2)
    weights = random.uniform(0.3, 3, len(X))
    options = {"features": features, "fit_intercept": fit_intercept, "sample_weight": weights}
    centred = np.vstack([X, X_test]) - np.average(X, axis=0, weights=weights)
    values, p = probes(features, centred[: len(X)], centred)
    if features == "relu":
        values /= np.sqrt(weights @ reference.activation_kernel(centred[: len(X)], features).diagonal() / weights.sum())
    expected = reference.forecast(X, y, X_test, y_test, **point, **options, probes=(values, p))
    tested = rffcast.Problem(X, y, X_test, y_test, **options).forecast(**point, rtol=1e-9)
    alone = rffcast.Problem(X, y, **options).forecast(**point, rtol=1e-9)
    assert_allclose([tested.dispersion, alone.dispersion], expected["dispersion"], rtol=1e-6)
    assert_allclose([tested.drift, alone.drift], [expected["drift"], expected["loo_drift"]], rtol=1e-6)


@pytest.mark.parametrize("arrays", [datasets.fashion(150, 100), table(150, p=5, n_test=100)], ids=["images", "table"])
@pytest.mark.parametrize("gamma", [0.05, 0.5, 3])
@pytest.mark.parametrize("tested", [True, False])
def test_the_verdict_depends_on_neither_the_engine_nor_earlier_calls(arrays, gamma, tested):
    def problem():
        return rffcast.Problem(*arrays[: 4 if tested else 2], gamma=gamma)

    grid = {"N": [5, 15, 40, 60, 90, 150, 600], "lam": np.geomspace(1e-6, 1, 7)}
    exact = problem().forecast(**grid, method="cholesky")
    doubt = exact.drift + exact.dispersion / 2 + 0.6 / (150 * exact.det_omega_inv)
    clear = np.abs(np.maximum(exact.drift / 0.08, doubt / (0.1 if tested else 0.08)) - 1) > 0.1
    assert clear.mean() > 0.7
    used = problem()
    used.forecast(N=[2, 3, 5000], lam=[1e-8, 1e3], method="spectral")
    for found in (problem().forecast(**grid, method="spectral"), used.forecast(**grid)):
        assert (found.reliable == exact.reliable)[clear].all()

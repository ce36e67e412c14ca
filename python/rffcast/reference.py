"""The theorems of Liao, Couillet and Mahoney as printed, in plain NumPy, with samples as rows.

It is here to be read beside the paper and to test the core. It is slow, it needs λ > 0, and it overflows and cancels
where the printed formulas do. Numbers in brackets are the paper's equations.
"""

from typing import Any

import numpy as np
from numpy.linalg import inv
from numpy.typing import ArrayLike, NDArray

Array = NDArray[np.float64]


def kernels(X: Array, X2: Array) -> Array:
    """K_cos and K_sin (8), stacked."""
    envelope = np.exp(-((X**2).sum(axis=1)[:, None] + (X2**2).sum(axis=1)) / 2)
    return np.array([envelope * np.cosh(X @ X2.T), envelope * np.sinh(X @ X2.T)])


def activation_kernel(X: Array, features: str) -> Array:
    """Not in the paper: the kernel of σ(wᵀx + b) for a Gaussian b (Williams, 1997; Cho and Saul, 2009)."""
    covariance = X @ X.T + (1 / X.shape[1] if features == "relu" else 1)
    variance = np.diag(covariance) + (0.5 if features == "erf" else 0)
    deviations = np.sqrt(np.outer(variance, variance))
    rho = np.clip(covariance / deviations, -1, 1)
    if features == "relu":
        return np.asarray(deviations / np.pi * (np.sqrt(1 - rho**2) + rho * np.arccos(-rho)))
    return np.asarray(2 / np.pi * np.arcsin(rho))


def fixed_point(K: Array, N: float, lam: float, rtol: float = 1e-12) -> tuple[Array, Array]:
    """Theorem 1: δ and Q̄, by iterating (9)."""
    n, delta = K.shape[1], np.ones(2)
    for _ in range(1_000_000):
        Q = inv(N / n * np.tensordot(1 / (1 + delta), K, 1) + lam * np.eye(n))
        previous, delta = delta, (K * Q).sum(axis=(1, 2)) / n
        if np.allclose(delta, previous, rtol=rtol, atol=0):
            return delta, Q
    raise RuntimeError(f"the iteration (9) did not reach rtol={rtol}")


def check(u: Array, B: Array, R: Array, e: Array, p: Array, share: Array, variance: float) -> tuple[float, float]:
    """Not in the paper: the dispersion, and the drift times the error, as docs/theory.md states them.

    For probes j, rows i, σ and targets t: u is j × i × σ × t, B is j × σ × σ, R is j × i × σ and e is i × t.
    `p` weighs the probes and `share` the rows.
    """
    U, V = np.einsum("jis,jist->jit", R, u), np.einsum("jis,jsr,jirt->jit", R, inv(B), u)
    Delta = np.tensordot(p, V - U, 1)
    independent = np.einsum("i,ist,is->", share, np.tensordot(p, u**2, 1), np.tensordot(p, R**2, 1))
    kappa = np.array([p.sum() * np.einsum("j,i,jit->", p, share, W**2) / independent for W in (U, V)])
    bias = 2 * abs(share @ (e * Delta).mean(axis=1)) + share @ (Delta**2).mean(axis=1)
    return p @ ((B - np.eye(2)) ** 2).sum(axis=(1, 2)) / 2, bias + variance * abs(kappa - 1).max()


def error_rate(mean: Array, covariance: Array, Y: Array, share: Array, draws: int = 20_000) -> float:
    """Not in the paper: how often Gaussian scores are not greatest at the +1 of Y, by plain Monte Carlo.

    For rows i and classes t: the mean and Y are i × t, the covariance is i × t × t, and `share` weighs the rows.
    """
    random = np.random.default_rng(0)
    scores = (random.multivariate_normal(*moments, draws) for moments in zip(mean, covariance, strict=True))
    return float(share @ [np.mean(y[drawn.argmax(axis=1)] < 0) for y, drawn in zip(Y, scores, strict=True)])


def forecast(
    X: ArrayLike,
    y: ArrayLike,
    X_test: ArrayLike,
    y_test: ArrayLike,
    *,
    N: float,
    lam: float,
    gamma: float = 0.5,
    features: str = "cos_sin",
    fit_intercept: bool = False,
    sample_weight: ArrayLike | None = None,
    center: bool = True,
    task: str = "regression",
    rtol: float = 1e-12,
    probes: tuple[Array, Array] | None = None,
) -> dict[str, Any]:
    """Theorems 1 to 3 at one point, under the names of rffcast.Forecast. The options are those of rffcast.Problem.

    `probes` are random features of X and then X_test, rows × 2 × probes, and the weight of each probe in a mean. With
    them the result has `dispersion` and `drift`, and `loo_drift` for a problem without its test set.
    """
    x, x_hat = np.sqrt(2 * gamma) * np.asarray(X, float), np.sqrt(2 * gamma) * np.asarray(X_test, float)
    n, n_hat = len(x), len(x_hat)
    if task == "classification":
        y, y_test = (np.where(np.asarray(labels)[:, None] == np.unique(y), 1, -1) for labels in (y, y_test))
    Y, Y_hat = np.asarray(y, float).reshape(n, -1), np.asarray(y_test, float).reshape(n_hat, -1)
    s = np.ones(n) if sample_weight is None else np.asarray(sample_weight, float)
    share, targets = s / s.sum(), Y.shape[1]

    # The variants change only the kernels and the targets that go in.
    both = np.vstack([x, x_hat]) - (share @ x if center else 0)
    if features == "cos_sin":
        joint = kernels(both, both)
    else:
        whole = kernels(both, both).sum(axis=0) if features == "random_phase" else activation_kernel(both, features)
        joint = np.array([whole, whole]) / 2 / (share @ np.diag(whole)[:n] if features == "relu" else 1)
    offset = share @ Y if fit_intercept else 0
    if fit_intercept:
        joint -= (joint[:, :, :n] @ share)[:, :, None]
        joint -= (share @ joint[:, :n])[:, None, :]
    root = np.sqrt(s)
    K, K_hat, K_hat_hat = joint[:, :n, :n] * np.outer(root, root), joint[:, n:, :n] * root, joint[:, n:, n:]
    Y = root[:, None] * (Y - offset)

    delta, Q = fixed_point(K, N, lam, rtol)
    damping = 1 / (1 + delta) ** 2
    QK = Q @ K
    QKQ = QK @ Q
    Omega_inv = np.eye(2) - N / n**2 * np.einsum("sij,tji->st", QK, QK) * damping  # (12)
    c = damping * (inv(Omega_inv) @ ((QKQ @ Y) * Y).sum(axis=(1, 2))) / targets

    # Theorem 2
    train = lam**2 / n * ((Q @ Y) ** 2).sum() / targets + N / n * lam**2 / n**2 * np.trace(QKQ, axis1=1, axis2=2) @ c

    # Theorem 3
    Phi_hat = np.tensordot(1 / (1 + delta), K_hat, 1)
    Theta = (  # (14)
        np.trace(K_hat_hat, axis1=1, axis2=2) / N
        + N / n**2 * (QKQ * (Phi_hat.T @ Phi_hat)).sum(axis=(1, 2))
        - 2 / n * (K_hat * (Phi_hat @ Q)).sum(axis=(1, 2))
    )
    mean = N / n * Phi_hat @ Q @ Y + offset
    bias2, variance = ((Y_hat - mean) ** 2).mean(), N**2 / (n**2 * n_hat) * Theta @ c

    # Not in the paper: row i's leave-one-out residual is (Qy)_i / Q_ii, and Theorem 2 holds for each (Qy)_i².
    squares = ((Q @ Y) ** 2).mean(axis=1) + N / n**2 * c @ np.diagonal(QKQ, axis1=1, axis2=2)
    Q_ii = np.diag(Q) - (share / lam if fit_intercept else 0)

    result = {
        "train_mse": train * n / s.sum(),
        "test_mse": bias2 + variance,
        "test_bias2": bias2,
        "test_variance": variance,
        "loo_mse": (squares / Q_ii**2).sum() / s.sum(),
        "delta_cos": delta[0],
        "delta_sin": delta[1],
        "det_omega_inv": np.linalg.det(Omega_inv),
        "mean": mean,
        "resolvent": Q,
    }
    if task == "classification":  # Theorem 3 for each row, and for each pair of targets
        C = np.einsum("s,sr,rtu->stu", damping, inv(Omega_inv), Y.T @ QKQ @ Y)
        Z = N / n * Phi_hat @ Q
        theta = np.diagonal(K_hat_hat, axis1=1, axis2=2) - 2 * (Z * K_hat).sum(axis=2) + (Z @ K * Z).sum(axis=2)
        covariance = N / n**2 * np.einsum("si,stu->itu", theta, C)
        result["test_error_rate"] = error_rate(mean, covariance, Y_hat, np.full(n_hat, 1 / n_hat))
        labels, gain = np.asarray(y, float), 1 / (root * Q_ii)
        covariance = N / n**2 * np.einsum("sii,i,stu->itu", QKQ, gain**2, C)
        result["loo_error_rate"] = error_rate(labels - gain[:, None] * (Q @ Y), covariance, labels, share)
    if probes is None:
        return result

    # Not in the paper: how the model answers to one more frequency, whose two features are Φ and Φ̂.
    values, p = probes
    values = values * np.sqrt(N / n / (1 + delta))[:, None]
    values = np.moveaxis(values - (np.tensordot(share, values[:n], 1) if fit_intercept else 0), 2, 0)
    Phi, Phi_test = root[:, None] * values[:, :n], values[:, n:]
    a, forms = Q @ Y, Phi.swapaxes(1, 2) @ Q @ Phi
    split = p @ np.diagonal(forms, axis1=1, axis2=2) if features == "cos_sin" else np.ones(2)
    load = delta / (1 + delta)  # d/N
    d = N * load.sum() * split / split.sum()
    B = np.eye(2) + (forms - np.diag(d)) * load.max() / d.max()
    u = (Phi.swapaxes(1, 2) @ a)[:, None]
    R = Phi_test - N / n * Phi_hat @ Q @ Phi
    dispersion, drift = check(u.repeat(n_hat, 1), B, R, mean - Y_hat, p, np.full(n_hat, 1 / n_hat), variance)
    R, e = Q @ Phi / Q_ii[:, None], -a / (root * Q_ii)[:, None]
    loo_variance = result["loo_mse"] - share @ (e**2).mean(axis=1)
    _, loo_drift = check(u - R[..., None] * a[:, None], B, R / root[:, None], e, p, share, loo_variance)
    drifts = {"drift": drift / result["test_mse"], "loo_drift": loo_drift / result["loo_mse"]}
    return result | drifts | {"dispersion": dispersion}

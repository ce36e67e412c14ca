"""A point, a plane and a fit, from raw arrays, through Python and C++, beside the bare LAPACK calls."""

import os
import subprocess
from pathlib import Path

import data
import joblib
import numpy as np
import pytest
import rffcast
from peers import pipeline
from scipy.linalg import blas, lapack
from sklearn.linear_model import Ridge, RidgeCV
from sklearn.metrics.pairwise import rbf_kernel
from threadpoolctl import threadpool_limits
from timing import duration, gemm, seconds

NATIVE = Path(__file__).parents[1] / "build" / "native" / "rffcast_bench"
CORES = joblib.cpu_count()
THREADS = sorted({2**k for k in range(CORES.bit_length())} | {CORES})
ROWS_PER_FEATURE = 16  # of a fit


def grid(kind, n):
    """N and lam; for a fit, n_components and alpha."""
    return {
        "point": ([n / 4], [1e-3]),
        "plane": (np.geomspace(n / 32, 8 * n, 100), np.geomspace(1e-7, 100, 100)),
        "fit": ([n], [1]),
    }[kind]


def one_draw(kind, arrays, N, lam):
    """scikit-learn's time for one draw of the features. A plane is timed on every 25th size."""
    X, y, X_test, _ = arrays

    def fit(size):
        alphas = np.multiply(lam, len(X) / size)
        ridge = Ridge(alphas[0]) if kind == "point" else RidgeCV(alphas)
        pipeline(round(2 * size), ridge).fit(X, y).predict(X_test)

    sample = N[12::25] if kind == "plane" else N
    return seconds(lambda: [fit(size) for size in sample]) * len(N) / len(sample)


def bare_lapack(kind, arrays, size, factorizations):
    """The calls of the textbook method in double precision, on the BLAS's own threads, with nothing between them."""
    X, _, X_test, _ = (np.asfortranarray(values) for values in arrays)
    if kind == "fit":
        W, features = np.ones((X.shape[1], size // 2), order="F"), np.ones((len(X), size), order="F")
        A = np.eye(size, order="F")
        return seconds(lambda: (blas.dgemm(1, X, W), blas.dsyrk(1, features, trans=1), lapack.dpotrf(A)), 0.3)
    A = np.asfortranarray(rbf_kernel(X, gamma=0.5) + np.eye(len(X)))
    total = seconds(lambda: (blas.dsyrk(1, X), blas.dgemm(1, X_test, X, trans_b=True)), 0.3)
    if kind == "point":  # each step a factor and an inverse; then Z by two solves, θ by one product, T by another
        L = lapack.dpotrf(A, lower=True)[0]
        step = seconds(
            lambda: lapack.dpotri(lapack.dpotrf(A, lower=True, clean=False)[0], lower=True, overwrite_c=True), 0.3
        )
        last = seconds(lambda: (blas.dtrsm(1, L, A, lower=True), blas.dtrmm(1, L, A, lower=True)), 0.3)
        return total + factorizations * step + 2 * last
    # Each slice is a reduction, and one product to take the test rows into its basis.
    return total + factorizations * (
        seconds(lambda: lapack.dsytrd(A, lower=True, lwork=64 * len(A)), 0.3) + gemm(len(A))
    )


def native(path, kind, arrays, N, lam, threads):
    """The seconds of the same case through the C++ library."""
    np.concatenate([[*arrays[0].shape, len(N), len(lam)], N, lam, *map(np.ravel, arrays)]).tofile(path)
    environment = os.environ | {"OMP_NUM_THREADS": str(threads)}
    return float(subprocess.run([NATIVE, kind, path], env=environment, capture_output=True, check=True).stdout)


@pytest.mark.parametrize("threads", THREADS)
@pytest.mark.parametrize("kind", ["point", "plane", "fit"])
def test_case(case, kind, size, threads, tmp_path):
    if size != 2048 and threads < CORES:
        pytest.skip("one size shows the gain from more cores")
    arrays, (N, lam) = data.problem(ROWS_PER_FEATURE * size if kind == "fit" else size), grid(kind, size)
    counts = [0]

    def run():
        if kind == "fit":
            rffcast.RFFRidge(size, gamma=0.5, fit_intercept=False).fit(*arrays[:2])
        else:
            counts.append(rffcast.Problem(*arrays).forecast(N=N, lam=lam, check=False).info.factorizations)

    with threadpool_limits(threads):
        G, ours, bare = gemm(size), case.time(run), bare_lapack(kind, arrays, size, max(counts))
    if kind != "fit" and (size, threads) == (2048, CORES):
        task = "Forecast one point" if kind == "point" else "Forecast 100 sizes × 100 penalties"
        peer = "One draw of `Ridge`" if kind == "point" else "One draw of `RidgeCV`"
        case.versus(f"{task}, 2,048 images", ours, peer, one_draw(kind, arrays, N, lam))
    case.row("interfaces", {
        "case": kind, "order": size, "cores": threads, "Python": duration(ours), "in G": f"{ours / G:.1f}",
        "C++": duration(native(tmp_path / "case.bin", kind, arrays, N, lam, threads)),
        "speed over bare LAPACK": f"{bare / ours:.2f}×",
    })  # fmt: skip

"""Times a point of the Cholesky engine and a slice of the spectral one, and prints the weights of their CostTerms."""

import itertools
import time
import warnings

import data
import numpy as np
import rffcast
from scipy.optimize import nnls
from timing import gemm

PENALTIES = np.geomspace(1e-4, 1, 4)


def terms(m, p, tested, targets, rtol):
    """As weigh() in cpp/src/engines/cost.hpp has them."""
    rows = tested or 1
    return [1, -np.log10(rtol), rows, rows * (targets - 1) / m, tested * (p + 200) / (m + 300), (300 / m) ** 2]


def unit_times(m, p, tested, targets, rtol, features):
    """Seconds for a point and for a slice, with the kernels already built."""
    X, y = data.gaussian(m + round(m * tested), p, targets)
    problem = rffcast.Problem(X[:m], y[:m], *((X[m:], y[m:]) if tested else ()), features=features)
    problem.forecast(N=np.inf, alpha=1, check=False)
    for method in ("cholesky", "spectral"):
        start = time.perf_counter()
        info = problem.forecast(N=m / 3, lam=PENALTIES, rtol=rtol, method=method, check=False).info
        yield (time.perf_counter() - start) / (len(PENALTIES) if method == "cholesky" else info.factorizations)


def main():
    warnings.simplefilter("ignore", rffcast.AccuracyWarning)
    G = {m: gemm(m) for m in (256, 512, 1024)}
    cases = list(itertools.product(G, (8, 784), (0, 0.25, 1, 2), (1, 10), (1e-3, 1e-6)))
    design = np.array([terms(*case) for case in cases])
    for kernels, features in {"TwoKernels": "cos_sin", "OneKernel": "random_phase"}.items():
        time.sleep(0.2)  # lets the threads of the products above go to sleep
        times = np.array([np.min([list(unit_times(*case, features)) for _ in range(2)], axis=0) for case in cases])
        for unit, costs in zip(("Point", "Slice"), times.T / [G[case[0]] for case in cases], strict=True):
            weights, _ = nnls(design / costs[:, None], np.ones(len(cases)))
            off = np.median(np.abs(design @ weights / costs - 1))
            print(f"k{unit}Of{kernels}{{{', '.join(f'{w:.2g}' for w in weights)}}}  // {off:.0%} off in the median")


if __name__ == "__main__":
    main()

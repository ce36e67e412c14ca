from collections.abc import Callable, Sequence
from enum import Enum
from typing import TypeAlias, overload

import numpy as np
from numpy.typing import NDArray

_Floats: TypeAlias = NDArray[np.float64]
_Show: TypeAlias = Callable[[float], None]

class Features(Enum):
    cos_sin = 0
    random_phase = 1

class Method(Enum):
    auto = 0
    cholesky = 1
    spectral = 2

class ModelOptions:
    gamma: float
    features: Features
    fit_intercept: bool
    sample_weight: _Floats | None
    center: bool
    def __init__(
        self, gamma: float, features: Features, fit_intercept: bool, sample_weight: _Floats | None, center: bool, /
    ) -> None: ...

class Sizes:
    def __init__(self, values: Sequence[float], are_components: bool, /) -> None: ...

class Penalties:
    def __init__(self, values: Sequence[float], are_alpha: bool, /) -> None: ...

class Grid:
    N: _Floats
    n_components: _Floats
    lam: _Floats
    alpha: _Floats
    def __init__(self, N: _Floats, n_components: _Floats, lam: _Floats, alpha: _Floats, /) -> None: ...

class Errors:
    train_mse: _Floats
    test_mse: _Floats
    loo_mse: _Floats
    def __init__(self, train_mse: _Floats, test_mse: _Floats, loo_mse: _Floats, /) -> None: ...

class Info:
    engine: Method
    factorizations: int
    cholesky_points: int
    threshold: int
    safe_alpha: float

class Forecast(Grid, Errors):
    test_bias2: _Floats
    test_variance: _Floats
    delta_cos: _Floats
    delta_sin: _Floats
    lam_delta_cos: _Floats
    lam_delta_sin: _Floats
    det_omega_inv: _Floats
    effective_ridge: _Floats
    numerical_error: _Floats
    dispersion: _Floats
    drift: _Floats
    reliable: NDArray[np.bool_]
    info: Info

class Simulation(Grid, Errors):
    standard_error: Errors
    trials: list[Errors]

class Pointwise:
    mean: _Floats
    variance: _Floats

class Data:
    X: _Floats
    y: _Floats
    X_test: _Floats
    y_test: _Floats
    model: ModelOptions

class Problem:
    data: Data
    @overload
    def __init__(self, X: _Floats, y: _Floats, model: ModelOptions, /) -> None: ...
    @overload
    def __init__(self, X: _Floats, y: _Floats, X_test: _Floats, y_test: _Floats, model: ModelOptions, /) -> None: ...
    def forecast(
        self,
        sizes: Sizes,
        penalties: Penalties,
        rtol: float,
        method: Method,
        loo: bool | None,
        check: bool,
        show: _Show,
        /,
    ) -> Forecast: ...
    def simulate(
        self,
        sizes: Sizes,
        penalties: Penalties,
        trials: int,
        first_trial: int,
        seed: int,
        loo: bool | None,
        show: _Show,
        /,
    ) -> Simulation: ...
    def pointwise(self, size: Sizes, penalty: Penalties, show: _Show, /) -> Pointwise: ...
    def resolvent(self, size: Sizes, penalty: Penalties, show: _Show, /) -> _Floats: ...

class FeatureMap:
    frequencies: _Floats
    phases: _Floats
    center: _Floats
    def __init__(
        self, features: Features, n_components: int, frequencies: _Floats, phases: _Floats, center: _Floats, /
    ) -> None: ...
    def transform(self, X: _Floats, /) -> _Floats: ...

class Model:
    map: FeatureMap
    coef: _Floats
    intercept: _Floats
    def __init__(self, map: FeatureMap, coef: _Floats, intercept: _Floats, /) -> None: ...
    def predict(self, X: _Floats, show: _Show, /) -> _Floats: ...

def best(error: _Floats, /) -> tuple[int, int, list[int]]: ...
def fit(
    X: _Floats, y: _Floats, model: ModelOptions, n_components: int, alpha: float, seed: int, show: _Show, /
) -> Model: ...
def kernels(X: _Floats, X2: _Floats, gamma: float, /) -> tuple[_Floats, _Floats]: ...
def require_values(values: _Floats, name: str, /) -> None: ...
def scale_gamma(X: _Floats, sample_weight: _Floats | None, /) -> float: ...
def summarize(grid: Grid, trials: Sequence[Errors], /) -> Simulation: ...

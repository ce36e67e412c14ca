from __future__ import annotations

import collections.abc
import typing

import numpy
import numpy.typing

__all__: list[str] = [
    "Best",
    "Data",
    "Errors",
    "Estimate",
    "Features",
    "Forecast",
    "Gamma",
    "Gradients",
    "Grid",
    "Info",
    "Map",
    "Method",
    "ModelOptions",
    "Penalties",
    "Pointwise",
    "Problem",
    "Simulation",
    "Sizes",
    "Solver",
    "Sums",
    "Task",
    "best",
    "best_estimate",
    "column_moments",
    "draw",
    "draw_probes",
    "fit",
    "hash_rows",
    "kernels",
    "require_values",
    "scale_gamma",
    "summarize",
    "survey",
    "validate",
]

class Features:
    """
    Members:

      cos_sin

      random_phase

      relu

      sign

      erf
    """

    __members__: typing.ClassVar[dict[str, Features]]
    cos_sin: typing.ClassVar[Features]
    erf: typing.ClassVar[Features]
    random_phase: typing.ClassVar[Features]
    relu: typing.ClassVar[Features]
    sign: typing.ClassVar[Features]
    @typing.overload
    def __eq__(self, other: Features) -> bool: ...
    @typing.overload
    def __eq__(self, other: typing.Any) -> bool: ...
    def __getstate__(self) -> int: ...
    def __hash__(self) -> int: ...
    def __index__(self) -> int: ...
    def __init__(self, value: typing.SupportsInt | typing.SupportsIndex) -> None: ...
    def __int__(self) -> int: ...
    @typing.overload
    def __ne__(self, other: Features) -> bool: ...
    @typing.overload
    def __ne__(self, other: typing.Any) -> bool: ...
    def __repr__(self) -> str: ...
    def __setstate__(self, state: typing.SupportsInt | typing.SupportsIndex) -> None: ...
    def __str__(self) -> str: ...
    @property
    def name(self) -> str: ...
    @property
    def value(self) -> int: ...

class Method:
    """
    Members:

      auto

      cholesky

      spectral
    """

    __members__: typing.ClassVar[dict[str, Method]]
    auto: typing.ClassVar[Method]
    cholesky: typing.ClassVar[Method]
    spectral: typing.ClassVar[Method]
    @typing.overload
    def __eq__(self, other: Method) -> bool: ...
    @typing.overload
    def __eq__(self, other: typing.Any) -> bool: ...
    def __getstate__(self) -> int: ...
    def __hash__(self) -> int: ...
    def __index__(self) -> int: ...
    def __init__(self, value: typing.SupportsInt | typing.SupportsIndex) -> None: ...
    def __int__(self) -> int: ...
    @typing.overload
    def __ne__(self, other: Method) -> bool: ...
    @typing.overload
    def __ne__(self, other: typing.Any) -> bool: ...
    def __repr__(self) -> str: ...
    def __setstate__(self, state: typing.SupportsInt | typing.SupportsIndex) -> None: ...
    def __str__(self) -> str: ...
    @property
    def name(self) -> str: ...
    @property
    def value(self) -> int: ...

class Task:
    """
    Members:

      regression

      classification
    """

    __members__: typing.ClassVar[dict[str, Task]]
    classification: typing.ClassVar[Task]
    regression: typing.ClassVar[Task]
    @typing.overload
    def __eq__(self, other: Task) -> bool: ...
    @typing.overload
    def __eq__(self, other: typing.Any) -> bool: ...
    def __getstate__(self) -> int: ...
    def __hash__(self) -> int: ...
    def __index__(self) -> int: ...
    def __init__(self, value: typing.SupportsInt | typing.SupportsIndex) -> None: ...
    def __int__(self) -> int: ...
    @typing.overload
    def __ne__(self, other: Task) -> bool: ...
    @typing.overload
    def __ne__(self, other: typing.Any) -> bool: ...
    def __repr__(self) -> str: ...
    def __setstate__(self, state: typing.SupportsInt | typing.SupportsIndex) -> None: ...
    def __str__(self) -> str: ...
    @property
    def name(self) -> str: ...
    @property
    def value(self) -> int: ...

class Gamma:
    @staticmethod
    def of_array(
        arg0: typing.Annotated[numpy.typing.NDArray[numpy.float64], "[m, n]", "flags.c_contiguous"],
    ) -> Gamma: ...
    def __init__(self, arg0: typing.SupportsFloat | typing.SupportsIndex) -> None: ...
    @property
    def is_number(self) -> bool: ...
    @property
    def values(self) -> typing.Annotated[numpy.typing.NDArray[numpy.float64], "[m, n]"]: ...

class ModelOptions:
    task: Task
    def __init__(
        self,
        arg0: Gamma,
        arg1: Features,
        arg2: bool,
        arg3: typing.Annotated[numpy.typing.ArrayLike, numpy.float64, "[m, 1]"] | None,
        arg4: bool,
        arg5: typing.Annotated[numpy.typing.ArrayLike, numpy.int64, "[m, 1]"] | None,
    ) -> None: ...
    @property
    def center(self) -> bool: ...
    @property
    def features(self) -> Features: ...
    @property
    def fit_intercept(self) -> bool: ...
    @property
    def gamma(self) -> Gamma: ...
    @property
    def groups(self) -> typing.Annotated[numpy.typing.NDArray[numpy.int64], "[m, 1]"]: ...
    @property
    def sample_weight(self) -> typing.Annotated[numpy.typing.NDArray[numpy.float64], "[m, 1]"] | None: ...

class Sizes:
    def __init__(
        self, arg0: collections.abc.Sequence[typing.SupportsFloat | typing.SupportsIndex], arg1: bool
    ) -> None: ...

class Penalties:
    def __init__(
        self, arg0: collections.abc.Sequence[typing.SupportsFloat | typing.SupportsIndex], arg1: bool
    ) -> None: ...

class Grid:
    def __getstate__(self) -> list[typing.Annotated[numpy.typing.NDArray[numpy.float64], "[m, n]"]]: ...
    def __init__(self, arg0: Grid) -> None: ...
    def __setstate__(
        self, arg0: collections.abc.Sequence[typing.Annotated[numpy.typing.ArrayLike, numpy.float64, "[m, n]"]]
    ) -> None: ...
    @property
    def N(self) -> typing.Annotated[numpy.typing.NDArray[numpy.float64], "[m, n]"]: ...
    @property
    def alpha(self) -> typing.Annotated[numpy.typing.NDArray[numpy.float64], "[m, n]"]: ...
    @property
    def lam(self) -> typing.Annotated[numpy.typing.NDArray[numpy.float64], "[m, n]"]: ...
    @property
    def n_components(self) -> typing.Annotated[numpy.typing.NDArray[numpy.float64], "[m, n]"]: ...

class Errors:
    def __getstate__(self) -> list[typing.Annotated[numpy.typing.NDArray[numpy.float64], "[m, n]"]]: ...
    def __init__(self, arg0: Errors) -> None: ...
    def __setstate__(
        self, arg0: collections.abc.Sequence[typing.Annotated[numpy.typing.ArrayLike, numpy.float64, "[m, n]"]]
    ) -> None: ...
    @property
    def loo_error_rate(self) -> typing.Annotated[numpy.typing.NDArray[numpy.float64], "[m, n]"]: ...
    @property
    def loo_mse(self) -> typing.Annotated[numpy.typing.NDArray[numpy.float64], "[m, n]"]: ...
    @property
    def test_error_rate(self) -> typing.Annotated[numpy.typing.NDArray[numpy.float64], "[m, n]"]: ...
    @property
    def test_mse(self) -> typing.Annotated[numpy.typing.NDArray[numpy.float64], "[m, n]"]: ...
    @property
    def train_mse(self) -> typing.Annotated[numpy.typing.NDArray[numpy.float64], "[m, n]"]: ...

class Info:
    @property
    def cholesky_points(self) -> int: ...
    @property
    def engine(self) -> Method: ...
    @property
    def factorizations(self) -> int: ...
    @property
    def safe_alpha(self) -> float: ...
    @property
    def threshold(self) -> int: ...
    @property
    def unconverged(self) -> int: ...

class Forecast(Grid, Errors):
    @property
    def delta_cos(self) -> typing.Annotated[numpy.typing.NDArray[numpy.float64], "[m, n]"]: ...
    @property
    def delta_sin(self) -> typing.Annotated[numpy.typing.NDArray[numpy.float64], "[m, n]"]: ...
    @property
    def det_omega_inv(self) -> typing.Annotated[numpy.typing.NDArray[numpy.float64], "[m, n]"]: ...
    @property
    def dispersion(self) -> typing.Annotated[numpy.typing.NDArray[numpy.float64], "[m, n]"]: ...
    @property
    def drift(self) -> typing.Annotated[numpy.typing.NDArray[numpy.float64], "[m, n]"]: ...
    @property
    def effective_ridge(self) -> typing.Annotated[numpy.typing.NDArray[numpy.float64], "[m, n]"]: ...
    @property
    def info(self) -> Info: ...
    @property
    def lam_delta_cos(self) -> typing.Annotated[numpy.typing.NDArray[numpy.float64], "[m, n]"]: ...
    @property
    def lam_delta_sin(self) -> typing.Annotated[numpy.typing.NDArray[numpy.float64], "[m, n]"]: ...
    @property
    def loo_error_rate(self) -> typing.Annotated[numpy.typing.NDArray[numpy.float64], "[m, n]"]: ...
    @property
    def loo_mse(self) -> typing.Annotated[numpy.typing.NDArray[numpy.float64], "[m, n]"]: ...
    @property
    def numerical_error(self) -> typing.Annotated[numpy.typing.NDArray[numpy.float64], "[m, n]"]: ...
    @property
    def reliable(self) -> typing.Annotated[numpy.typing.NDArray[numpy.bool], "[m, n]"]: ...
    @property
    def test_bias2(self) -> typing.Annotated[numpy.typing.NDArray[numpy.float64], "[m, n]"]: ...
    @property
    def test_error_rate(self) -> typing.Annotated[numpy.typing.NDArray[numpy.float64], "[m, n]"]: ...
    @property
    def test_mse(self) -> typing.Annotated[numpy.typing.NDArray[numpy.float64], "[m, n]"]: ...
    @property
    def test_variance(self) -> typing.Annotated[numpy.typing.NDArray[numpy.float64], "[m, n]"]: ...
    @property
    def train_mse(self) -> typing.Annotated[numpy.typing.NDArray[numpy.float64], "[m, n]"]: ...

class Simulation(Grid, Errors):
    @property
    def standard_error(self) -> Errors: ...
    @property
    def trials(self) -> list[Errors]: ...

class Pointwise:
    @property
    def drift(self) -> float: ...
    @property
    def mean(self) -> typing.Annotated[numpy.typing.NDArray[numpy.float64], "[m, n]"]: ...
    @property
    def reliable(self) -> bool: ...
    @property
    def variance(self) -> typing.Annotated[numpy.typing.NDArray[numpy.float64], "[m, n]"]: ...

class Estimate(Grid):
    @property
    def error_rate(self) -> typing.Annotated[numpy.typing.NDArray[numpy.float64], "[m, n]"]: ...
    @property
    def error_rate_high(self) -> typing.Annotated[numpy.typing.NDArray[numpy.float64], "[m, n]"]: ...
    @property
    def error_rate_low(self) -> typing.Annotated[numpy.typing.NDArray[numpy.float64], "[m, n]"]: ...
    @property
    def mse(self) -> typing.Annotated[numpy.typing.NDArray[numpy.float64], "[m, n]"]: ...
    @property
    def mse_high(self) -> typing.Annotated[numpy.typing.NDArray[numpy.float64], "[m, n]"]: ...
    @property
    def mse_low(self) -> typing.Annotated[numpy.typing.NDArray[numpy.float64], "[m, n]"]: ...
    @property
    def source(self) -> typing.Annotated[numpy.typing.NDArray[numpy.uint8], "[m, n]"]: ...
    @property
    def train_mse(self) -> typing.Annotated[numpy.typing.NDArray[numpy.float64], "[m, n]"]: ...

class Best:
    @property
    def penalty(self) -> int: ...
    @property
    def penalty_for_size(self) -> list[int]: ...
    @property
    def size(self) -> int: ...

class Data:
    @property
    def X(self) -> typing.Any: ...
    @property
    def X_test(self) -> typing.Any: ...
    @property
    def model(self) -> ModelOptions: ...
    @property
    def y(self) -> typing.Annotated[numpy.typing.NDArray[numpy.float64], "[m, n]"]: ...
    @property
    def y_test(self) -> typing.Annotated[numpy.typing.NDArray[numpy.float64], "[m, n]"]: ...

class Problem:
    @typing.overload
    def __init__(
        self,
        arg0: typing.Any,
        arg1: typing.Annotated[numpy.typing.NDArray[numpy.float64], "[m, n]", "flags.c_contiguous"],
        arg2: ModelOptions,
    ) -> None: ...
    @typing.overload
    def __init__(
        self,
        arg0: typing.Any,
        arg1: typing.Annotated[numpy.typing.NDArray[numpy.float64], "[m, n]", "flags.c_contiguous"],
        arg2: typing.Any,
        arg3: typing.Annotated[numpy.typing.NDArray[numpy.float64], "[m, n]", "flags.c_contiguous"],
        arg4: ModelOptions,
    ) -> None: ...
    def estimate(
        self,
        arg0: Sizes,
        arg1: Penalties,
        arg2: typing.SupportsInt | typing.SupportsIndex,
        arg3: typing.SupportsInt | typing.SupportsIndex | None,
        arg4: typing.SupportsInt | typing.SupportsIndex | None,
        arg5: typing.SupportsFloat | typing.SupportsIndex,
        arg6: typing.SupportsInt | typing.SupportsIndex | None,
        arg7: typing.Any,
    ) -> Estimate: ...
    def forecast(
        self,
        arg0: Sizes,
        arg1: Penalties,
        arg2: typing.SupportsFloat | typing.SupportsIndex,
        arg3: Method,
        arg4: bool | None,
        arg5: bool,
        arg6: typing.Any,
    ) -> Forecast: ...
    def pointwise(self, arg0: Sizes, arg1: Penalties, arg2: typing.Any) -> Pointwise: ...
    def resolvent(
        self, arg0: Sizes, arg1: Penalties, arg2: typing.Any
    ) -> typing.Annotated[numpy.typing.NDArray[numpy.float64], "[m, n]"]: ...
    def simulate(
        self,
        arg0: Sizes,
        arg1: Penalties,
        arg2: typing.SupportsInt | typing.SupportsIndex,
        arg3: typing.SupportsInt | typing.SupportsIndex,
        arg4: typing.SupportsInt | typing.SupportsIndex,
        arg5: bool | None,
        arg6: bool,
        arg7: typing.Any,
    ) -> Simulation: ...
    def with_kernel(self, arg0: Gamma, arg1: Features | None) -> Problem: ...
    @property
    def data(self) -> Data: ...

class Solver:
    """
    Members:

      auto

      exact
    """

    __members__: typing.ClassVar[dict[str, Solver]]
    auto: typing.ClassVar[Solver]
    exact: typing.ClassVar[Solver]
    @typing.overload
    def __eq__(self, other: Solver) -> bool: ...
    @typing.overload
    def __eq__(self, other: typing.Any) -> bool: ...
    def __getstate__(self) -> int: ...
    def __hash__(self) -> int: ...
    def __index__(self) -> int: ...
    def __init__(self, value: typing.SupportsInt | typing.SupportsIndex) -> None: ...
    def __int__(self) -> int: ...
    @typing.overload
    def __ne__(self, other: Solver) -> bool: ...
    @typing.overload
    def __ne__(self, other: typing.Any) -> bool: ...
    def __repr__(self) -> str: ...
    def __setstate__(self, state: typing.SupportsInt | typing.SupportsIndex) -> None: ...
    def __str__(self) -> str: ...
    @property
    def name(self) -> str: ...
    @property
    def value(self) -> int: ...

class Map:
    def __init__(
        self,
        arg0: Features,
        arg1: typing.SupportsInt | typing.SupportsIndex,
        arg2: typing.Annotated[numpy.typing.ArrayLike, numpy.float64],
        arg3: typing.Annotated[numpy.typing.ArrayLike, numpy.float64],
        arg4: typing.Annotated[numpy.typing.ArrayLike, numpy.float64],
    ) -> None: ...
    def predict(
        self,
        arg0: typing.Annotated[numpy.typing.NDArray[numpy.float64], "[m, n]", "flags.c_contiguous"],
        arg1: typing.Annotated[numpy.typing.NDArray[numpy.float64], "[m, 1]"],
        arg2: typing.Any,
        arg3: typing.Any,
    ) -> typing.Annotated[numpy.typing.NDArray[numpy.float64], "[m, n]"]: ...
    def transform(self, arg0: typing.Any) -> typing.Annotated[numpy.typing.NDArray[numpy.float64], "[m, n]"]: ...

class Sums:
    def __getstate__(
        self,
    ) -> tuple[
        float,
        typing.Annotated[numpy.typing.NDArray[numpy.float64], "[m, 1]"],
        typing.Annotated[numpy.typing.NDArray[numpy.float64], "[m, 1]"],
        typing.Annotated[numpy.typing.NDArray[numpy.float64], "[m, 1]"],
        typing.Annotated[numpy.typing.NDArray[numpy.float64], "[m, 1]"],
        typing.Annotated[numpy.typing.NDArray[numpy.float64], "[m, n]"],
    ]: ...
    def __init__(
        self,
        arg0: Map,
        arg1: typing.Any,
        arg2: typing.Annotated[numpy.typing.NDArray[numpy.float64], "[m, n]", "flags.c_contiguous"],
        arg3: typing.Annotated[numpy.typing.ArrayLike, numpy.float64, "[m, 1]"] | None,
        arg4: typing.SupportsFloat | typing.SupportsIndex,
        arg5: typing.Any,
    ) -> None: ...
    def __setstate__(
        self,
        arg0: tuple[
            typing.SupportsFloat | typing.SupportsIndex,
            typing.Annotated[numpy.typing.ArrayLike, numpy.float64, "[m, 1]"],
            typing.Annotated[numpy.typing.ArrayLike, numpy.float64, "[m, 1]"],
            typing.Annotated[numpy.typing.ArrayLike, numpy.float64, "[m, 1]"],
            typing.Annotated[numpy.typing.ArrayLike, numpy.float64, "[m, 1]"],
            typing.Annotated[numpy.typing.ArrayLike, numpy.float64, "[m, n]"],
        ],
    ) -> None: ...
    def merge(self, arg0: Sums) -> Sums: ...
    def solve(
        self,
        arg0: Map,
        arg1: typing.SupportsFloat | typing.SupportsIndex,
        arg2: bool,
        arg3: typing.Any,
        arg4: typing.Annotated[numpy.typing.NDArray[numpy.float64], "[m, n]", "flags.c_contiguous"],
        arg5: typing.Annotated[numpy.typing.ArrayLike, numpy.float64, "[m, 1]"] | None,
    ) -> tuple[
        typing.Annotated[numpy.typing.NDArray[numpy.float64], "[m, n]"],
        typing.Annotated[numpy.typing.NDArray[numpy.float64], "[m, 1]"],
        typing.Annotated[numpy.typing.NDArray[numpy.float64], "[m, n]"],
    ]: ...
    def turn(self, arg0: Map, arg1: Map) -> Sums: ...
    @property
    def x_mean(self) -> typing.Annotated[numpy.typing.NDArray[numpy.float64], "[m, 1]"]: ...

class Gradients:
    """
    Members:

      none

      diagonal

      matrix
    """

    __members__: typing.ClassVar[dict[str, Gradients]]
    diagonal: typing.ClassVar[Gradients]
    matrix: typing.ClassVar[Gradients]
    none: typing.ClassVar[Gradients]
    @typing.overload
    def __eq__(self, other: Gradients) -> bool: ...
    @typing.overload
    def __eq__(self, other: typing.Any) -> bool: ...
    def __getstate__(self) -> int: ...
    def __hash__(self) -> int: ...
    def __index__(self) -> int: ...
    def __init__(self, value: typing.SupportsInt | typing.SupportsIndex) -> None: ...
    def __int__(self) -> int: ...
    @typing.overload
    def __ne__(self, other: Gradients) -> bool: ...
    @typing.overload
    def __ne__(self, other: typing.Any) -> bool: ...
    def __repr__(self) -> str: ...
    def __setstate__(self, state: typing.SupportsInt | typing.SupportsIndex) -> None: ...
    def __str__(self) -> str: ...
    @property
    def name(self) -> str: ...
    @property
    def value(self) -> int: ...

def best(
    arg0: typing.Annotated[numpy.typing.NDArray[numpy.float64], "[m, n]", "flags.c_contiguous"],
    arg1: typing.Annotated[numpy.typing.ArrayLike, numpy.bool, "[m, n]"],
    arg2: typing.Annotated[numpy.typing.ArrayLike, numpy.float64, "[m, n]"],
) -> Best: ...
def best_estimate(
    arg0: collections.abc.Mapping[str, typing.Annotated[numpy.typing.ArrayLike, numpy.float64, "[m, n]"]],
) -> Best: ...
def column_moments(
    arg0: typing.Any, arg1: typing.Annotated[numpy.typing.ArrayLike, numpy.float64, "[m, 1]"] | None
) -> tuple[
    typing.Annotated[numpy.typing.NDArray[numpy.float64], "[m, 1]"],
    typing.Annotated[numpy.typing.NDArray[numpy.float64], "[m, 1]"],
]: ...
def draw(
    arg0: typing.Any,
    arg1: ModelOptions,
    arg2: typing.SupportsInt | typing.SupportsIndex,
    arg3: typing.SupportsInt | typing.SupportsIndex,
) -> tuple[
    typing.Annotated[numpy.typing.NDArray[numpy.float64], "[m, n]"],
    typing.Annotated[numpy.typing.NDArray[numpy.float64], "[m, 1]"],
    typing.Annotated[numpy.typing.NDArray[numpy.float64], "[m, 1]"],
]: ...
def draw_probes(
    arg0: Features,
    arg1: typing.Annotated[numpy.typing.NDArray[numpy.float64], "[m, n]", "flags.c_contiguous"],
    arg2: typing.Annotated[numpy.typing.NDArray[numpy.float64], "[m, n]", "flags.c_contiguous"],
) -> tuple[
    typing.Annotated[numpy.typing.NDArray[numpy.float64], "[m, n]"],
    typing.Annotated[numpy.typing.NDArray[numpy.float64], "[m, 1]"],
]:
    """
    The features at `at`, and the weights, of the probes that the check draws for the points x; for the reference.
    """

def fit(
    arg0: typing.Any,
    arg1: typing.Annotated[numpy.typing.NDArray[numpy.float64], "[m, n]", "flags.c_contiguous"],
    arg2: ModelOptions,
    arg3: typing.SupportsInt | typing.SupportsIndex,
    arg4: typing.SupportsFloat | typing.SupportsIndex,
    arg5: typing.SupportsInt | typing.SupportsIndex,
    arg6: Solver,
    arg7: collections.abc.Sequence[typing.SupportsInt | typing.SupportsIndex],
    arg8: typing.Any,
) -> tuple[
    tuple[
        typing.Annotated[numpy.typing.NDArray[numpy.float64], "[m, n]"],
        typing.Annotated[numpy.typing.NDArray[numpy.float64], "[m, 1]"],
        typing.Annotated[numpy.typing.NDArray[numpy.float64], "[m, 1]"],
    ],
    tuple[
        typing.Annotated[numpy.typing.NDArray[numpy.float64], "[m, n]"],
        typing.Annotated[numpy.typing.NDArray[numpy.float64], "[m, 1]"],
        typing.Annotated[numpy.typing.NDArray[numpy.float64], "[m, n]"],
    ],
]: ...
def hash_rows(
    arg0: typing.Any, arg1: typing.SupportsInt | typing.SupportsIndex
) -> typing.Annotated[numpy.typing.NDArray[numpy.uint64], "[m, 1]"]: ...
def kernels(
    arg0: typing.Any, arg1: typing.Any, arg2: Gamma
) -> tuple[
    typing.Annotated[numpy.typing.NDArray[numpy.float64], "[m, n]"],
    typing.Annotated[numpy.typing.NDArray[numpy.float64], "[m, n]"],
]: ...
def require_values(arg0: typing.Any, arg1: str) -> None: ...
def scale_gamma(
    arg0: typing.Any, arg1: typing.Annotated[numpy.typing.ArrayLike, numpy.float64, "[m, 1]"] | None
) -> float: ...
def summarize(arg0: Grid, arg1: collections.abc.Sequence[Errors]) -> Simulation: ...
def survey(
    arg0: typing.Any,
    arg1: typing.Annotated[numpy.typing.NDArray[numpy.float64], "[m, n]", "flags.c_contiguous"],
    arg2: ModelOptions,
) -> tuple[
    typing.Annotated[numpy.typing.NDArray[numpy.int64], "[m, 1]"],
    typing.Annotated[numpy.typing.NDArray[numpy.float64], "[m, 1]"],
]: ...
def validate(
    arg0: typing.Any,
    arg1: typing.Annotated[numpy.typing.NDArray[numpy.float64], "[m, n]", "flags.c_contiguous"],
    arg2: ModelOptions,
    arg3: collections.abc.Sequence[Gamma],
    arg4: typing.SupportsInt | typing.SupportsIndex,
    arg5: typing.Annotated[numpy.typing.ArrayLike, numpy.float64, "[m, 1]"],
    arg6: typing.SupportsInt | typing.SupportsIndex,
    arg7: typing.SupportsInt | typing.SupportsIndex,
    arg8: Gradients,
) -> list[
    tuple[
        typing.Annotated[numpy.typing.NDArray[numpy.float64], "[m, n]"],
        typing.Annotated[numpy.typing.NDArray[numpy.float64], "[m, 1]"],
        typing.Annotated[numpy.typing.NDArray[numpy.float64], "[m, 1]"],
        typing.Annotated[numpy.typing.NDArray[numpy.float64], "[m, n]"],
    ]
]: ...

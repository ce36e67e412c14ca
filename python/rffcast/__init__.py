"""Forecast the training and test error of random Fourier feature ridge regression, without training a model."""

from typing import TYPE_CHECKING, Any

from rffcast._problem import AccuracyWarning, Problem, kernels
from rffcast._recommend import Recommendation, recommend
from rffcast._results import Best, BestEstimate, Estimate, Forecast, Info, Pointwise, Simulation
from rffcast._storage import SavedModel, load, save

if TYPE_CHECKING:
    from rffcast._estimator import RFFRidge as RFFRidge
    from rffcast._estimator import RFFRidgeClassifier as RFFRidgeClassifier

__version__ = "0.1.0"

# The estimators are left out so that `from rffcast import *` works without scikit-learn.
__all__ = [
    "AccuracyWarning",
    "Best",
    "BestEstimate",
    "Estimate",
    "Forecast",
    "Info",
    "Pointwise",
    "Problem",
    "Recommendation",
    "SavedModel",
    "Simulation",
    "kernels",
    "load",
    "recommend",
    "save",
]


def __getattr__(name: str) -> Any:
    """Load scikit-learn only for those who ask for an estimator."""
    if name not in ("RFFRidge", "RFFRidgeClassifier"):
        raise AttributeError(f"module 'rffcast' has no attribute {name!r}")
    from rffcast._runtime.optional import need

    need("sklearn", name)
    from rffcast import _estimator

    return getattr(_estimator, name)

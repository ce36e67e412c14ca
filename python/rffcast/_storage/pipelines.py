"""From scikit-learn models to what can be saved. It needs scikit-learn."""

from dataclasses import replace
from typing import Any

from sklearn.preprocessing import StandardScaler
from sklearn.utils.validation import check_is_fitted

from rffcast._estimator import RFFRidge, RFFRidgeClassifier, steps_of
from rffcast._storage.model import SavedModel
from rffcast.tables import TableEncoder
from rffcast.tables._encoding import Encoding


def _absorb(scaler: StandardScaler, ridge: RFFRidge | RFFRidgeClassifier) -> SavedModel:
    """A linear map of the rows is one of the frequencies."""
    mean, scale = scaler.mean_ if scaler.with_mean else 0, scaler.scale_ if scaler.with_std else 1
    model = SavedModel.of(ridge, Encoding.plain(scaler))
    moved = {"center": mean + scale * ridge.center_, "frequencies": model.arrays["frequencies"] / scale}
    return replace(model, arrays=model.arrays | moved)


def convert(model: Any) -> SavedModel:
    steps = steps_of(model)
    if steps and isinstance(steps[-1], RFFRidge | RFFRidgeClassifier):
        check_is_fitted(steps[-1])
    match steps:
        case [RFFRidge() | RFFRidgeClassifier() as ridge]:
            return SavedModel.of(ridge, Encoding.plain(ridge))
        case [TableEncoder() as encoder, RFFRidge() | RFFRidgeClassifier() as ridge]:
            return SavedModel.of(ridge, encoder.encoding_)
        case [StandardScaler() as scaler, RFFRidge() | RFFRidgeClassifier() as ridge]:
            return _absorb(scaler, ridge)
    raise ValueError(
        f"model is {model!r}, but must be a fitted RFFRidge or RFFRidgeClassifier, alone or in a Pipeline "
        "after a TableEncoder or a StandardScaler"
    )

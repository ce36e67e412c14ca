"""Reading the settings of scikit-learn models."""

from typing import Any

from sklearn import get_config
from sklearn.base import clone, is_classifier
from sklearn.kernel_approximation import RBFSampler
from sklearn.linear_model import Ridge, RidgeClassifier, RidgeClassifierCV, RidgeCV
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.utils.class_weight import compute_sample_weight
from sklearn.utils.metadata_routing import get_routing_for_object

from rffcast._estimator.classifier import RFFRidgeClassifier
from rffcast._estimator.ridge import RFFRidge
from rffcast._inputs.arguments import plain_gamma, resolve_gamma
from rffcast._inputs.arrays import as_rows, as_weights


def steps_of(model: Any) -> list[Any]:
    """The estimators that the data pass through, however deep their pipelines are nested."""
    if isinstance(model, Pipeline):
        return [inner for _, step in model.steps for inner in steps_of(step)]
    return [] if model in (None, "passthrough") else [model]


def _requests_weights(estimator: Any, method: str) -> bool:
    routed = get_config()["enable_metadata_routing"]
    return bool(routed and get_routing_for_object(estimator).consumes(method, ["sample_weight"]))


def dissect(model: Any, X: Any, y: Any, X_test: Any, sample_weight: Any) -> tuple[Any, Any, dict[str, Any]]:
    """Both sets as they would reach the random features, and Problem's options for the steps from there on."""
    options: dict[str, Any]
    match steps_of(model):
        case [*before, RFFRidge() | RFFRidgeClassifier() as ridge]:
            options = {"gamma": ridge.gamma, "features": ridge.features}
        case [
            *before,
            RBFSampler() as sampler,
            Ridge(positive=False) | RidgeCV() | RidgeClassifier(positive=False) | RidgeClassifierCV() as ridge,
        ]:
            options = {"gamma": sampler.gamma, "features": "random_phase"}
        case _:
            raise ValueError(
                f"model is {model!r}, but must be an RFFRidge or RFFRidgeClassifier, or a Pipeline that ends in one "
                "or in RBFSampler and then Ridge or RidgeClassifier (without positive=True), or their CV forms"
            )
    if before:
        preprocessing = clone(make_pipeline(*before))
        routed = sample_weight is not None and _requests_weights(preprocessing, "fit_transform")
        X = preprocessing.fit_transform(X, y, **({"sample_weight": sample_weight} if routed else {}))
        X_test = None if X_test is None else preprocessing.transform(X_test)
        if routed and not _requests_weights(ridge, "fit"):
            sample_weight = None
    if is_classifier(ridge):
        options["task"] = "classification"
        if ridge.class_weight is not None:
            by_class, given = compute_sample_weight(ridge.class_weight, y), as_weights(sample_weight, len(y))
            sample_weight = by_class if given is None else by_class * given
    if not isinstance(ridge, RFFRidge | RFFRidgeClassifier):  # RBFSampler's "scale" never sees the weights
        options["gamma"] = plain_gamma(resolve_gamma(options["gamma"], as_rows(X, "X")))
    return X, X_test, options | {"fit_intercept": ridge.fit_intercept, "sample_weight": sample_weight}

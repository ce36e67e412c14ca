"""What needs scikit-learn. Other packages import this one only when it is asked for."""

from rffcast._estimator.classifier import RFFRidgeClassifier
from rffcast._estimator.pipelines import dissect, steps_of
from rffcast._estimator.ridge import RFFRidge

__all__ = ["RFFRidge", "RFFRidgeClassifier", "dissect", "steps_of"]

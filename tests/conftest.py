import warnings

import numpy as np
import pytest
import rffcast
from hypothesis import settings

settings.register_profile("quick", derandomize=True, max_examples=25, deadline=None, database=None)
settings.load_profile("quick")


@pytest.fixture(autouse=True)
def _quiet_accuracy_warnings():
    """Tiny problems are rarely reliable. Tests of the warning ask for it with pytest.warns."""
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", rffcast.AccuracyWarning)
        yield


@pytest.fixture
def random():
    return np.random.default_rng(0)

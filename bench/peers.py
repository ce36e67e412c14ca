"""The same model in other packages, at their best."""

import numpy as np
from sklearn.kernel_approximation import RBFSampler
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer


def pipeline(n_components, ridge, gamma=0.5):
    """scikit-learn is fastest in single precision, and when Ridge may overwrite the features."""
    if "copy_X" in ridge.get_params():
        ridge.set_params(copy_X=False)
    single = FunctionTransformer(lambda X: X.astype(np.float32, copy=False))
    return make_pipeline(single, RBFSampler(gamma=gamma, n_components=n_components, random_state=0), ridge)


def xgpr(X, y, n_components, alpha, gamma):
    """Without its variances, and by its exact solver, which is faster here than its conjugate gradients."""
    from xGPR import build_regression_dataset, xGPRegression

    rows = build_regression_dataset(X, y, normalize_y=False)
    model = xGPRegression(num_rffs=n_components, verbose=False)
    model.set_hyperparams(np.log([np.sqrt(alpha), np.sqrt(2 * gamma)]), rows)
    model.fit(rows, mode="exact", suppress_var=True)
    return model

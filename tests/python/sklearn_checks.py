"""Fits scikit-learn's estimators to Arrays and to ndarrays, and prints each that agrees.

It is a program, since SCIPY_ARRAY_API must be set before SciPy is imported.
"""

import warnings

import numpy as np
import sklearn
from sklearn import metrics
from sklearn.decomposition import PCA
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.linear_model import Ridge
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import pyblasgpu

OF_PCA = "transform score_samples components_ explained_variance_ratio_"
OF_RIDGE = "predict coef_ intercept_"
OF_LDA = "predict predict_proba transform coef_ classes_"
RANDOMIZED = {"svd_solver": "randomized", "power_iteration_normalizer": "QR", "random_state": 0}
ESTIMATORS = [
    (PCA(3), OF_PCA),
    (PCA(0.9, svd_solver="full", whiten=True), OF_PCA),
    (PCA(3, svd_solver="covariance_eigh"), OF_PCA),
    (PCA(3, **RANDOMIZED), OF_PCA),
    (Ridge(), OF_RIDGE),
    (Ridge(0.1, solver="svd", fit_intercept=False), "predict coef_"),
    (LinearDiscriminantAnalysis(), OF_LDA),
    (make_pipeline(StandardScaler(), PCA(4), LinearDiscriminantAnalysis()), "predict_proba"),
]


def outcomes(estimator, names, x, y):
    fitted = sklearn.clone(estimator).fit(x, y)
    members = (getattr(fitted, name) for name in names.split())
    return [member(x) if callable(member) else member for member in members]


def check(estimator, names, x, y):
    wanted = outcomes(estimator, names, x, y)
    with sklearn.config_context(array_api_dispatch=True):
        found = outcomes(estimator, names, pyblasgpu.asarray(x), pyblasgpu.asarray(y))
    for name, ours, theirs in zip(names.split(), found, wanted, strict=True):
        assert type(ours) is pyblasgpu.Array and ours.shape == theirs.shape, name
        assert ours.dtype == (x.dtype if theirs.dtype.kind == "f" else theirs.dtype), name
        tolerance = 2000 * np.finfo(x.dtype).eps * np.abs(theirs).max()
        np.testing.assert_allclose(ours.get(), theirs, 0, tolerance, err_msg=name)


def main():
    warnings.filterwarnings("ignore", category=pyblasgpu.RoundTripWarning)
    warnings.filterwarnings("ignore", "Using Array API dispatch")
    random = np.random.default_rng(0)
    labels = random.integers(0, 3, 150)
    points = (random.normal(size=(150, 8)) + random.normal(size=(3, 8))[labels]) * np.arange(1, 9)
    values = points @ random.normal(size=8) + 3 + random.normal(size=150)
    for dtype in ("float32", "float64"):
        for estimator, names in ESTIMATORS:
            y = values.astype(dtype) if isinstance(estimator, Ridge) else labels
            check(estimator, names, points.astype(dtype), y)
            print(pyblasgpu.last_kernel().split()[0], dtype, type(estimator).__name__)
    scored = labels, labels[::-1], random.random(150)
    wanted = metrics.f1_score(*scored[:2], average="macro", sample_weight=scored[2])
    with sklearn.config_context(array_api_dispatch=True):
        truth, guess, weights = map(pyblasgpu.asarray, scored)
        found = metrics.f1_score(truth, guess, average="macro", sample_weight=weights)
    np.testing.assert_allclose(found, wanted, 1e-12)


if __name__ == "__main__":
    main()

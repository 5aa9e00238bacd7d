"""scikit-learn's sparse solvers. Each is given the layout that suits it, outside the timing."""

import warnings

import numpy as np
from sklearn.linear_model import Lasso, orthogonal_mp, orthogonal_mp_gram

from timing import least_ms

warnings.simplefilter("ignore")


def matrix(A, rows):
    return np.asfortranarray(A.reshape(rows, -1))


def omp(A, y, sparsity):
    A = matrix(A, len(y))

    def job():
        return orthogonal_mp(A, y, n_nonzero_coefs=sparsity, precompute="auto")

    return {"ms": least_ms(job), "x": job()}


def omp_batch(A, Y, rows, sparsity):
    A, Y = matrix(A, rows), Y.reshape(-1, rows).T
    found = []

    def job():
        found[:] = [orthogonal_mp_gram(A.T @ A, A.T @ Y, n_nonzero_coefs=sparsity)]

    return {"ms": least_ms(job, 3), "residual": np.linalg.norm(Y - A @ found[0])}


def lasso(A, y, lambdas, tolerance=1e-4):
    """Warm-started through `lambdas`, of which the last is the one wanted."""
    A = matrix(A, len(y))

    def job():
        model = Lasso(fit_intercept=False, warm_start=True, tol=tolerance, max_iter=20000)
        for value in lambdas:
            model.set_params(alpha=value / len(y)).fit(A, y)
        return model.coef_

    return {"ms": least_ms(job), "x": job()}

import numpy as np
from sklearn.utils.extmath import randomized_svd
from scipy.sparse.linalg import lsqr, svds

from timing import least_ms


def polar(a):
    u, _, vt = np.linalg.svd(a, full_matrices=False)
    return u @ vt


ROUTINES = {
    "cholesky": np.linalg.cholesky,
    "qr": np.linalg.qr,
    "eigh": np.linalg.eigh,
    "svd": lambda a: np.linalg.svd(a, full_matrices=False),
    "polar": polar,
}


def decompose(routine, a, rows):
    a = a.reshape(rows, -1)
    return {"ms": least_ms(lambda: ROUTINES[routine](a), runs=3)}


def product(a, b, inner):
    a, b = a.reshape(-1, inner), b.reshape(inner, -1)
    return {"ms": least_ms(lambda: a @ b)}


def leading(a, rows, rank):
    """The faster of ARPACK and the randomised method, which does not check its own accuracy."""
    a = a.reshape(rows, -1)
    methods = (lambda: svds(a, rank), lambda: randomized_svd(a, rank, random_state=0))
    return {"ms": min(least_ms(method) for method in methods)}


def least_squares(a, y, tolerance):
    a = a.reshape(len(y), -1)
    return {"ms": least_ms(lambda: lsqr(a, y, atol=tolerance, btol=tolerance))}

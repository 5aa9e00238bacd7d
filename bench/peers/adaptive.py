import numba
import numpy as np
from scipy.linalg import eigh

from timing import least_ms


@numba.njit(fastmath=True)
def shrink(codes, threshold):
    """The proximal map of the l2 norm of a binary tree, on a row of codes for each node."""
    nodes, count = codes.shape
    squares = codes * codes
    factors = np.empty_like(codes)
    for node in range(nodes - 1, -1, -1):
        for i in range(count):
            length = np.sqrt(squares[node, i])
            left = max(length - threshold, np.float32(0))
            factors[node, i] = left / max(length, np.float32(1e-30))
            squares[node, i] = left * left
        if node > 0:
            squares[(node - 1) // 2] += squares[node]
    for node in range(nodes):
        if node > 0:
            factors[node] *= factors[(node - 1) // 2]
        codes[node] *= factors[node]
    return codes


def laser(patches, rows, atoms, threshold, iterations, span):
    """Starts from PCA. With `span`, it works among that many principal components, as we do."""
    z = patches.reshape(rows, -1)
    size = z.shape[1]

    def learn(iterations=iterations):
        leading = [size - (span or atoms), size - 1]
        directions = np.ascontiguousarray(eigh(z.T @ z, subset_by_index=leading)[1].T[::-1])
        signals, d = (z @ directions.T, np.eye(atoms, span, dtype=z.dtype)) if span else (z, directions)
        for _ in range(iterations):
            codes = shrink(d @ signals.T, np.float32(threshold))
            u, _, vt = np.linalg.svd((codes @ signals).T, full_matrices=False)
            d = (u @ vt).T
        return d @ directions if span else d

    codes = shrink(learn() @ z.T, np.float32(threshold))
    objective = (np.sum(z.astype(float) ** 2) - np.sum(codes.astype(float) ** 2)) / 2
    start = least_ms(lambda: learn(0), runs=2)
    return {"ms": least_ms(learn, runs=2), "startMs": start, "objective": objective}

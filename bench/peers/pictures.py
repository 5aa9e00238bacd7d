"""SigPy's primal-dual total variation, given a fast scrambled-Hadamard operator."""

import numba
import numpy as np
import sigpy as sp

from timing import least_ms


@numba.njit(fastmath=True)
def butterflies(first, second):
    for i in range(first.size):
        first[i], second[i] = first[i] + second[i], first[i] - second[i]


@numba.njit(fastmath=True)
def hadamard_columns(table):
    """Whole rows at a time, which numba vectorises."""
    flat = table.reshape(-1)
    half = table.shape[1]
    while half < flat.size:
        for start in range(0, flat.size, 2 * half):
            butterflies(flat[start : start + half], flat[start + half : start + 2 * half])
        half *= 2


@numba.njit(fastmath=True)
def hadamard_picks(values, into, out_of, side):
    """Scatters, transforms and gathers. The 2-D transform may be left transposed: picks are random."""
    table = np.zeros(side * side, np.float32)
    for i in range(into.size):
        table[into[i]] = values[i]
    square = table.reshape(side, side)
    hadamard_columns(square)
    square = square.T.copy()
    hadamard_columns(square)
    table = square.reshape(-1)
    out = np.empty(out_of.size, np.float32)
    scale = np.float32(1 / side)
    for i in range(out_of.size):
        out[i] = table[out_of[i]] * scale
    return out


def sigpy_tv(pictures, side, rate):
    """50 iterations with exact projection onto Ax = y, tau = 0.03 and sigma = 1/(8 tau), in Float32."""
    random = np.random.default_rng(1)
    columns = random.permutation(side * side).astype(np.uint32)
    rows = np.r_[0, 1 + random.permutation(side * side - 1)][: round(rate * side * side)].astype(np.uint32)
    gradient = sp.linop.FiniteDifference((side, side))

    def forward(x):
        return hadamard_picks(x.ravel(), columns, rows, side)

    def adjoint(y):
        return hadamard_picks(y, rows, columns, side).reshape(side, side)

    def solve(y):
        x = adjoint(y)
        algorithm = sp.alg.PrimalDualHybridGradient(
            lambda _, p: p / np.maximum(1, np.sqrt(p[0] * p[0] + p[1] * p[1])),
            lambda _, v: v + adjoint(y - forward(v)),
            gradient,
            gradient.H,
            x,
            np.zeros(gradient.oshape, np.float32),
            0.03,
            1 / (8 * 0.03),
            max_iter=50,
        )
        while not algorithm.done():
            algorithm.update()
        return x

    times, scores = [], []
    for picture in pictures.reshape(-1, side, side):
        y = forward(picture)
        times.append(least_ms(lambda: solve(y), runs=3))
        scores.append(-10 * np.log10(np.mean((np.clip(solve(y), 0, 1) - picture) ** 2)))
    return {"ms": np.mean(times), "psnr": np.mean(scores), "operatorMs": least_ms(lambda: forward(picture))}

"""Prints src/transforms/wavelet-filters.ts. Needs PyWavelets; run Prettier on the result.

A filter of 2n taps solves n equations of orthonormality and n of vanishing moments. Newton's method
solves them to 80 digits. PyWavelets' table, good to about 12 digits for symlets, is the first guess,
and so picks which of the solutions bears each name.
"""

from decimal import Decimal, getcontext

import pywt

getcontext().prec = 100


def solve(rows):
    """Gauss-Jordan elimination on an augmented matrix."""
    for k in range(len(rows)):
        rows[k:] = sorted(rows[k:], key=lambda row: -abs(row[k]))
        pivot = [value / rows[k][k] for value in rows[k]]
        rows = [[a - row[k] * b for a, b in zip(row, pivot)] for row in rows]
        rows[k] = pivot
    return [row[-1] for row in rows]


def refine(guess):
    h = [Decimal(value) for value in guess]
    taps = range(len(h))
    for _ in range(6):
        at = lambda t: h[t] if t in taps else Decimal(0)
        rows = []
        for k in range(len(h) // 2):
            overlap = sum(h[t] * at(t + 2 * k) for t in taps) - (k == 0)
            rows.append([at(t + 2 * k) + at(t - 2 * k) for t in taps] + [overlap])
            moment = [Decimal((-1) ** t * t**k) for t in taps]
            rows.append(moment + [sum(a * b for a, b in zip(moment, h))])
        step = solve(rows)
        h = [a - b for a, b in zip(h, step)]
    assert max(map(abs, step)) < 1e-80
    return [float(value) for value in h]


print("// The low-pass filters, correctly rounded. scripts/wavelet-filters.py derives them and writes this.")
print("export const LOW_PASS = {")
for name in ["haar"] + [f"db{n}" for n in range(1, 11)] + [f"sym{n}" for n in range(2, 11)]:
    print(f"  {name}: {refine(pywt.Wavelet(name).rec_lo)},")
print("};")

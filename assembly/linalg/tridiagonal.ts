// From a symmetric matrix to a tridiagonal one, whose `beside[i]` joins i − 1 and i, and on to its
// eigensystem.
import { bytes, get, loadUpTo, mulAdd, set, storeUpTo } from '../wasm/simd';
import { Ptr } from '../wasm/types';
import { combine } from './elementwise';
import { addMatrixTimesVector, addTransposeTimesVector } from './matrix-vector';
import { makeReflector } from './qr';
import { dot } from './reductions';
import { symmetricTimesVector } from './symmetric';

/**
 * Reduces the rows of A from `end` − 1 down to `first`, and leaves their reflectors in them. Each
 * reflection subtracts v·wᵀ + w·vᵀ from A. These terms wait as Pᵀ·Q, two rows of `end` values each,
 * for the caller to subtract from the rows before `first`. `overlaps` is scratch, a value a row of P.
 */
export function reduceBand<T>(
  a: Ptr<T>,
  size: i32,
  first: i32,
  end: i32,
  p: Ptr<T>,
  q: Ptr<T>,
  overlaps: Ptr<T>,
  diagonal: Ptr<f64>,
  beside: Ptr<f64>,
): void {
  for (let i = end - 1, terms = 0; i >= first; i--, terms += 2) {
    const v = a + bytes<T>(i * size);
    for (let term = 0; term < terms; term++) set<T>(overlaps, term, get<T>(p, term * end + i));
    addTransposeTimesVector<T>(v, <T>-1, q, end, terms, i + 1, overlaps);
    set<f64>(diagonal, i, <f64>get<T>(v, i));
    memory.fill(v + bytes<T>(i), 0, bytes<T>(size - i));
    set<f64>(beside, i, makeReflector<T>(v, i, i - 1));

    // w = u − (uᵀ·v/2)·v, where u = (A − Pᵀ·Q)·v
    const w = q + bytes<T>(terms * end);
    symmetricTimesVector<T>(w, a, size, i, v);
    memory.fill(overlaps, 0, bytes<T>(terms));
    addMatrixTimesVector<T>(overlaps, <T>1, q, end, terms, i, v);
    addTransposeTimesVector<T>(w, <T>-1, p, end, terms, i, overlaps);
    combine<T>(w, <T>1, w, <T>(-dot<T>(w, v, i) / 2), v, i);
    memory.copy(p + bytes<T>(terms * end), v, bytes<T>(i));
    memory.copy(p + bytes<T>((terms + 1) * end), w, bytes<T>(i));
    memory.copy(w + bytes<T>(end), v, bytes<T>(i));
  }
}

/** (x, y) ← (cos·x + sin·y, cos·y − sin·x), for two rows of `end` bytes. */
@inline
function rotateRows<T>(x: usize, y: usize, end: usize, cos: f64, sin: f64): void {
  const c = v128.splat<T>(<T>cos);
  const s = v128.splat<T>(<T>sin);
  for (let at: usize = 0; at < end; at += 16) {
    const a = loadUpTo(x + at, end - at);
    const b = loadUpTo(y + at, end - at);
    storeUpTo(x + at, end - at, mulAdd<T>(c, a, v128.mul<T>(s, b)));
    storeUpTo(y + at, end - at, v128.sub<T>(v128.mul<T>(c, b), v128.mul<T>(s, a)));
  }
}

/** Wilkinson's shift needs about two steps for an eigenvalue, and always converges. */
const MOST_STEPS = 60;

/**
 * The implicit QR method, for a small matrix with values near 1: `diagonal` becomes the eigenvalues,
 * and the same rotations turn the rows of Z. Couplings within `tolerance` count as zero.
 */
export function rotateToDiagonal<T>(
  z: Ptr<T>,
  stride: i32,
  size: i32,
  diagonal: Ptr<f64>,
  beside: Ptr<f64>,
  tolerance: f64,
): void {
  for (let last = size - 1; last > 0; last--) {
    for (let step = 0; step < MOST_STEPS; step++) {
      let first = last;
      while (first > 0 && abs(get<f64>(beside, first)) > tolerance) first--;
      if (first == last) break;

      // The shift is the eigenvalue of the last 2 x 2 block that is nearer to its last value.
      const edge = get<f64>(beside, last);
      const half = (get<f64>(diagonal, last - 1) - get<f64>(diagonal, last)) / 2;
      const reach = half + copysign(sqrt(half * half + edge * edge), half);
      let kept = get<f64>(diagonal, first) - get<f64>(diagonal, last) + (edge * edge) / reach;
      let coupling = get<f64>(beside, first + 1);
      // Each rotation of i − 1 and i folds `bulge` into `kept`, and makes a new one further down.
      let bulge = coupling;
      for (let i = first + 1; i <= last; i++) {
        const length = sqrt(kept * kept + bulge * bulge);
        const cos = length > 0 ? kept / length : 1;
        const sin = length > 0 ? bulge / length : 0;
        if (i > first + 1) set<f64>(beside, i - 1, length);
        const above = get<f64>(diagonal, i - 1);
        const below = get<f64>(diagonal, i);
        const mixed = sin * (below - above) + 2 * cos * coupling;
        set<f64>(diagonal, i - 1, above + sin * mixed);
        set<f64>(diagonal, i, below - sin * mixed);
        kept = cos * mixed - coupling;
        const next = i < last ? get<f64>(beside, i + 1) : 0;
        bulge = sin * next;
        coupling = cos * next;
        const row = z + bytes<T>(stride * i);
        rotateRows<T>(row - bytes<T>(stride), row, bytes<T>(size), cos, sin);
      }
      set<f64>(beside, last, kept);
    }
  }
}

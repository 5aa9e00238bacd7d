import { dot } from '../linalg/reductions';
import { bytes, get, mulAdd, set, sumLanes } from '../wasm/simd';
import { Length, Ptr } from '../wasm/types';

/** Adds factor·x to a vector of `out`, and returns its products with `next`, plus `sums`. */
@inline
function advance(out: usize, factor: v128, x: usize, next: usize, sums: v128): v128 {
  const value = mulAdd<f64>(factor, v128.load(x), v128.load(out));
  v128.store(out, value);
  return mulAdd<f64>(value, v128.load(next), sums);
}

/** out += a·x. Returns the new out·next: x is in the cache, so the sum hides the wait for `next`. */
function addAndDot(out: Ptr<f64>, a: f64, x: Ptr<f64>, next: Ptr<f64>, length: i32): f64 {
  const factor = f64x2.splat(a);
  const end = out + bytes<f64>(length);
  let even = f64x2.splat(0);
  let odd = even;
  for (; out + 32 <= end; out += 32, x += 32, next += 32) {
    even = advance(out, factor, x, next, even);
    odd = advance(out + 16, factor, x + 16, next + 16, odd);
  }
  let total = sumLanes<f64>(f64x2.add(even, odd));
  for (; out < end; out += 8, x += 8, next += 8) {
    store<f64>(out, load<f64>(out) + a * load<f64>(x));
    total += load<f64>(out) * load<f64>(next);
  }
  return total;
}

/**
 * Minimises ‖r‖²/2 + λ·Σ w[i]·|x[i]| in each x[i] in turn, and keeps the residual r up to date.
 * Row i of `atoms` has the squared norm energies[i]. Each step is `relaxation` times as long as
 * the best one. Returns the largest slope that it met.
 */
export function sweepCoordinates(
  residual: Ptr<f64>,
  x: Ptr<f64>,
  size: i32,
  atoms: Ptr<f64>,
  energies: Ptr<f64>,
  weights: Ptr<f64>,
  lambda: f64,
  relaxation: f64,
  nonNegative: bool,
  rows: Length,
): f64 {
  let steepest: f64 = 0;
  // The last step is taken with the next product.
  let step: f64 = 0;
  let moved = atoms;
  for (let i = 0; i < size; i++, moved = atoms, atoms += bytes<f64>(rows)) {
    const energy = get<f64>(energies, i) / relaxation;
    const old = get<f64>(x, i);
    const overlap = step
      ? addAndDot(residual, step, moved, atoms, rows)
      : dot<f64>(atoms, residual, rows);
    const pull = old * energy + overlap;
    const price = lambda * get<f64>(weights, i);
    const value = (pull - min(price, nonNegative ? pull : max(pull, -price))) / energy;
    set<f64>(x, i, value);
    step = old - value;
    steepest = max(steepest, abs(step) * energy);
  }
  if (step) addAndDot(residual, step, moved, moved, rows);
  return steepest;
}

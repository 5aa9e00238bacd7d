// For short lists that live in JavaScript. Arrays in WASM memory have linalg/vector.ts.

export function meanOf(values: ArrayLike<number>): number {
  let total = 0;
  for (let i = 0; i < values.length; i++) total += values[i];
  return total / (values.length || 1);
}

export function covarianceOf(a: ArrayLike<number>, b: ArrayLike<number>): number {
  const [meanA, meanB] = [meanOf(a), meanOf(b)];
  let total = 0;
  for (let i = 0; i < a.length; i++) total += (a[i] - meanA) * (b[i] - meanB);
  return total / (a.length || 1);
}

export function varianceOf(values: ArrayLike<number>): number {
  return covarianceOf(values, values);
}

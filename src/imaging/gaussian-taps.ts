/** `count` weights that add up to 1, from a Gaussian of this standard deviation about their middle. */
export function gaussianTaps(count: number, sigma: number): number[] {
  const bell = Array.from({ length: count }, (_, i) =>
    Math.exp(-((i - (count - 1) / 2) ** 2) / (2 * sigma * sigma)),
  );
  const total = bell.reduce((a, b) => a + b);
  return bell.map((value) => value / total);
}

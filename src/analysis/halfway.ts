/** Keeps the slope finite when every success lies below every failure. */
const RIDGE = 1e-4;

/**
 * The level at which half of the trials succeed, from a logistic curve fitted by maximum likelihood.
 * Null unless the success rate falls through one half. `levels` must rise.
 */
export function halfwayPoint(levels: number[], successes: number[]): number | null {
  const firstAbove = successes.findIndex((rate) => rate >= 0.5);
  if (firstAbove < 0 || !successes.slice(firstAbove).some((rate) => rate < 0.5)) return null;
  const [low, high] = [levels[0], levels[levels.length - 1]];
  if (low === high) return null;
  const places = levels.map((level) => (level - low) / (high - low) - 0.5);

  // Newton's method for P = 1/(1 + exp(−offset − slope·place)).
  let [offset, slope] = [0, 0];
  for (let step = 0; step < 50; step++) {
    let [g0, g1, h00, h01, h11] = [0, -RIDGE * slope, 0, 0, RIDGE];
    places.forEach((place, i) => {
      const fitted = 1 / (1 + Math.exp(-offset - slope * place));
      const [miss, weight] = [successes[i] - fitted, fitted * (1 - fitted)];
      g0 += miss;
      g1 += miss * place;
      h00 += weight;
      h01 += weight * place;
      h11 += weight * place * place;
    });
    const determinant = h00 * h11 - h01 * h01;
    offset += (h11 * g0 - h01 * g1) / determinant;
    slope += (h00 * g1 - h01 * g0) / determinant;
  }
  const place = 0.5 - offset / slope;
  return slope < 0 && place >= 0 && place <= 1 ? low + place * (high - low) : null;
}

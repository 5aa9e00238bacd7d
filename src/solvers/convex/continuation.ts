/** λ falls by `FACTOR` once no correlation is above `SLACK` times it. */
const SLACK = 1.3;
const FACTOR = 0.4;

/** The next λ on the way down to `target`, where the correlations have the dual norm `level`. */
export function continued(lambda: number, target: number, level: number): number {
  return level > SLACK * lambda ? lambda : Math.max(target, FACTOR * Math.min(lambda, level));
}

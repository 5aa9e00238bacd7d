import { portableLog, type Random } from '../core/random.js';

/** From this mean on, a skewed normal is within 0.001 of the distribution function. */
const LARGE_MEAN = 30;

/** A count from Poisson's distribution. */
export function poisson(mean: number, random: Random): number {
  if (mean >= LARGE_MEAN) {
    // Cornish and Fisher's expansion. Rounding adds a variance of 1/12.
    const z = random.normal();
    return Math.max(0, Math.round(mean + Math.sqrt(mean - 5 / 36) * z + (z * z - 1) / 6));
  }
  let count = -1;
  for (let time = 0; time <= mean; time -= portableLog(random.uniform())) count++;
  return count;
}

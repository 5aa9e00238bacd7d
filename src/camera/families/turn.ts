/** cos and sin of 2π·k/n for k ≥ 0, the same to the last bit in every runtime, which Math.cos is not. */
export function turn(k: number, n: number): [cos: number, sin: number] {
  const quarters = Math.round((4 * k) / n);
  const angle = ((Math.PI / 2) * (4 * k - quarters * n)) / n;
  let [cos, sin] = [1, 1];
  for (let power = 18; power > 0; power -= 2) {
    cos = 1 - (cos * angle * angle) / (power * (power - 1));
    sin = 1 - (sin * angle * angle) / (power * (power + 1));
  }
  sin *= angle;
  for (let quarter = 0; quarter < quarters % 4; quarter++) [cos, sin] = [-sin, cos];
  return [cos, sin];
}

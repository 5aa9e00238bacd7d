/** For patterns that were shown more than once: each of them once, and the means of their values. */
export function mergeRepeats(patterns: Int32Array): {
  distinct: Int32Array;
  average: (values: Float64Array) => Float64Array;
} {
  const sorted = patterns.slice().sort();
  if (sorted.every((pattern, k) => k === 0 || pattern !== sorted[k - 1]))
    return { distinct: patterns, average: (values) => values };

  const places = new Map<number, number>();
  const placeOf = patterns.map(
    (pattern) => places.get(pattern) ?? places.set(pattern, places.size).size - 1,
  );
  const showings = new Int32Array(places.size);
  for (const place of placeOf) showings[place]++;
  return {
    distinct: Int32Array.from(places.keys()),
    average(values) {
      const means = new Float64Array(showings.length);
      placeOf.forEach((place, k) => (means[place] += values[k] / showings[place]));
      return means;
    },
  };
}

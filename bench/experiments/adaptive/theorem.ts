// Soni and Haupt's theorem (2011) on finding the support of a tree-sparse signal in unit noise.
import { createTreeSensor } from 'sparsight';
import { Random } from '../../../src/linalg/random.js';
import { saveFigure } from '../../figures.js';
import { atLeast, atMost, type Row } from '../../harness.js';
import { lineChart } from '../../line-chart.js';

interface Problem {
  nodes: number;
  degree: number;
  sparsity: number;
}

/** A random rooted subtree, as the sign of each of its nodes. */
function randomSubtree({ nodes, degree, sparsity }: Problem, random: Random): Map<number, number> {
  const signs = new Map<number, number>();
  for (const edge = [0]; signs.size < sparsity;) {
    const [node] = edge.splice(random.below(edge.length), 1);
    signs.set(node, random.sign());
    for (let child = degree * node + 1; child <= degree * (node + 1) && child < nodes; child++)
      edge.push(child);
  }
  return signs;
}

/** One run of the sensor, with τ = βμ/2. */
export function treeTrial(
  problem: Problem,
  amplitude: number,
  scale: number,
  seed: number,
): { exact: boolean; count: number } {
  const random = new Random(seed);
  const signs = randomSubtree(problem, random);
  const sensor = createTreeSensor(
    { kind: 'pixel-tree', width: problem.nodes, height: 1, degree: problem.degree },
    { scale, threshold: (scale * amplitude) / 2 },
  );
  for (let request; (request = sensor.next());)
    sensor.record(request.id, scale * amplitude * (signs.get(request.node) ?? 0) + random.normal());
  const found = sensor.support();
  return {
    exact: found.length === signs.size && found.every((node) => signs.has(node)),
    count: sensor.count,
  };
}

const [ENERGY, TRIALS, SUCCESS] = [1024, 200, 0.9];

/** The least μ at which the sensor is exact in 90% of the trials. It spends at most ENERGY then. */
function treeAmplitude(problem: Problem): number {
  const scale = Math.sqrt(ENERGY / (problem.degree * problem.sparsity + 1));
  let [low, high] = [4 / scale, 10 / scale];
  for (let step = 0; step < 6; step++) {
    const middle = (low + high) / 2;
    let exact = 0;
    for (let trial = 0; trial < TRIALS; trial++)
      exact += Number(treeTrial(problem, middle, scale, problem.nodes + trial).exact);
    if (exact >= SUCCESS * TRIALS) high = middle;
    else low = middle;
  }
  return high;
}

/** The same for reading every coefficient once. Then βμ/2 must top the noise on each, in the harmful direction. */
function pointAmplitude({ nodes, sparsity }: Problem): number {
  const random = new Random(nodes);
  const needed = Float64Array.from({ length: TRIALS }, () => {
    let worst = 0;
    for (let node = 0; node < nodes; node++)
      worst = Math.max(worst, node < sparsity ? -random.normal() : Math.abs(random.normal()));
    return (2 * worst) / Math.sqrt(ENERGY / nodes);
  });
  return needed.sort()[SUCCESS * TRIALS - 1];
}

export function* theorem(): Generator<Row> {
  for (const [degree, sparsity] of [
    [2, 10],
    [2, 50],
    [4, 30],
  ]) {
    const bound = degree * sparsity + 1;
    const amplitude = Math.sqrt(8 * Math.log(100 * bound));
    const runs = Array.from({ length: 2000 }, (_, seed) =>
      treeTrial({ nodes: 1024, degree, sparsity }, amplitude, 1, seed),
    );
    const good = runs.filter(({ exact, count }) => exact && count <= bound).length;
    yield atLeast(
      `Exact support from at most dk + 1 readings, d = ${degree}, k = ${sparsity}`,
      (100 * good) / runs.length,
      99,
      '%',
    );
  }

  const sizes = [10, 12, 14, 16].map((power) => 2 ** power);
  const [tree, points] = [treeAmplitude, pointAmplitude].map((amplitudeFor) =>
    sizes.map((nodes) => amplitudeFor({ nodes, degree: 2, sparsity: 15 })),
  );
  yield atMost(
    'Amplitude needed by tree sensing, n = 2^10 to 2^16, most over least',
    Math.max(...tree) / Math.min(...tree),
    1.1,
    'x',
  );
  yield atLeast(
    'Amplitude needed by reading every coefficient, 2^16 over 2^10',
    points[3] / points[0],
    8,
    'x',
  );
  const series = Object.entries({ 'Tree sensing': tree, 'Every coefficient once': points }).map(
    ([name, values]) => ({
      name,
      points: values.map((value, i) => [Math.log2(sizes[i]), value] as const),
    }),
  );
  const chart = lineChart(series, {
    title: `Exact support in 90% of trials, k = 15, R = ${ENERGY}`,
    x: { label: 'Coefficients, as log₂ n' },
    y: { label: 'Amplitude needed', log: true },
  });
  yield saveFigure('Amplitude against size', 'adaptive-theorem', chart);
}

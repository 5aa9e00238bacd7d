import { productOf } from '../../linalg/product.js';
import { affine, dot } from '../../wasm/kernels.js';
import { withScope } from '../../wasm/scope.js';
import {
  allocateLayers,
  bindMachine,
  inferMeans,
  type BoltzmannMachine,
} from '../boltzmann/machine.js';
import { bindCoding, takingPlain } from '../boltzmann/visible.js';
import { centre, copyRows, readRows, type Rows } from '../inputs/rows.js';
import type { Layer } from '../network/network.js';

/**
 * Layers of a network that do, in one pass up, about what mean-field inference does. A layer's
 * input from above is replaced by the line that best predicts it, on `sample`, from that from below.
 */
export function unroll(saved: BoltzmannMachine, sample: Rows): Layer[] {
  return withScope((scope) => {
    const machine = bindMachine(scope, saved);
    const means = allocateLayers(scope, machine, sample.rows);
    means[0].data.set(sample.data);
    bindCoding(scope, saved)(means[0]);
    inferMeans(machine, means, 5);
    const layers = saved.weights.map((weights, i): Layer => {
      const bias = saved.biases[i + 1];
      if (i + 1 === saved.weights.length) return { weights, bias };
      const below = productOf(scope, means[i], machine.weights[i]);
      const above = productOf(scope, means[i + 2], machine.weights[i + 1], { transposeB: true });
      const [meanBelow, meanAbove] = [below, above].map((input) => centre(scope, input).read());
      const slope =
        dot(above.data, below.data) / (dot(below.data, below.data) + 1e-6 * below.data.length);
      const scaled = copyRows(scope, weights);
      affine(scaled.data, 1 + slope, scaled.data, 0);
      return {
        weights: readRows(scaled),
        bias: bias.map((value, unit) => value + meanAbove[unit] - slope * meanBelow[unit]),
      };
    });
    return [takingPlain(layers[0], saved), ...layers.slice(1)];
  });
}

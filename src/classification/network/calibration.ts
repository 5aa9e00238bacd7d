// How well scores fit held-out labels, and the temperature that makes them honest probabilities.
import { meanOf, varianceOf } from '../../core/statistics.js';
import { peakColumns } from '../../linalg/block.js';
import { dot, softmaxRows } from '../../wasm/kernels.js';
import { withScope } from '../../wasm/scope.js';
import type { Rows } from '../inputs/rows.js';

export interface Assessment {
  /** The share of wrong answers. */
  error: number;
  /** The factor on the scores that makes their softmax most likely. */
  sharpness: number;
  /** The cross-entropy with that factor, and its standard error: at least what one guess adds. */
  loss: number;
  lossError: number;
}

export function assess(scores: Rows, labels: Int32Array): Assessment {
  const { rows, cols, data } = scores;
  const values = data.read();
  const own = Array.from(labels, (label, row) => values[row * cols + label]);
  const wrong = peakColumns(scores).filter((answer, row) => answer !== labels[row]);
  // As if one more label were drawn by lot. Without it, a faultless set would ask for certainty.
  const target = (rows * meanOf(own) + meanOf(values)) / (rows + 1);
  return withScope((scope) => {
    const p = scope.allocate('f32', data.length);
    // The likelihood peaks where the expected score, which rises with the factor, meets the target.
    let logSharpness = 0;
    for (let step = 2; step > 0.005; step /= 2) {
      softmaxRows(p, data, cols, Math.exp(logSharpness));
      logSharpness += dot(p, data) / rows < target ? step : -step;
    }
    const sharpness = Math.exp(logSharpness);
    softmaxRows(p, data, cols, sharpness);
    const probabilities = p.view();
    const losses = Array.from(labels, (label, row) => -Math.log(probabilities[row * cols + label]));
    return {
      error: wrong.length / rows,
      sharpness,
      loss: meanOf(losses),
      // The spread of a handful of losses may be 0 by chance.
      lossError: Math.max(Math.sqrt(varianceOf(losses) / rows), Math.log(cols) / rows),
    };
  });
}

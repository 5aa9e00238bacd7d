import { checkMatrix } from '../../core/check-arrays.js';
import { checkChoice, checkList } from '../../core/check.js';
import { checkKind, checkValues, checkWeights } from '../inputs/check-parts.js';
import type { BoltzmannMachine } from './machine.js';

/** A checked copy of a machine. */
export function checkMachine(name: string, machine: BoltzmannMachine): BoltzmannMachine {
  const visible = checkChoice(`${name}.visible`, checkKind(name, machine, 'boltzmann').visible, [
    'binary',
    'gaussian',
  ]);
  const given = checkList(`${name}.weights`, machine.weights, { least: 1 });
  const sizes = [checkMatrix(`${name}.weights[0]`, given[0]).rows];
  const weights = given.map((W, i) => {
    const copy = checkWeights(`${name}.weights[${i}]`, W, sizes[i]);
    sizes.push(copy.cols);
    return copy;
  });
  const biases = checkList(`${name}.biases`, machine.biases, { length: sizes.length }).map(
    (bias, i) => checkValues(`${name}.biases[${i}]`, bias, sizes[i]),
  );
  const [mean, spread] = (['mean', 'spread'] as const).map((key) =>
    checkValues(`${name}.${key}`, machine[key], sizes[0]),
  );
  return { kind: 'boltzmann', visible, weights, biases, mean, spread };
}

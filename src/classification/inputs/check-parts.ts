// Checks on the parts that models of every kind are made of.
import { checkMatrix, checkNumbers } from '../../core/check-arrays.js';
import { checkChoice, checkList, checkObject } from '../../core/check.js';
import { ArgumentTypeError, describe } from '../../core/errors.js';
import type { Matrix, Numbers } from '../../core/types.js';
import { withScope } from '../../wasm/scope.js';

export function checkKind<Model extends { kind: string }>(
  name: string,
  model: Model,
  kind: string,
): Model {
  checkChoice(`${name}.kind`, checkObject(name, model).kind, [kind]);
  return model;
}

export function checkClassNames(
  name: string,
  names: readonly string[] | undefined,
  classes: number,
): string[] | undefined {
  if (names === undefined) return undefined;
  return checkList(name, names, { length: classes }).map((each, i) => {
    if (typeof each !== 'string')
      throw new ArgumentTypeError(`${name}[${i}]`, 'a string', describe(each));
    return each;
  });
}

/** A Float32 copy of `length` finite values. */
export function checkValues(name: string, values: Numbers, length: number): Float32Array {
  return withScope((scope) => scope.input(name, 'f32', checkNumbers(name, values, length)).read());
}

/** A copy of a matrix of weights, with a row for each of `inputs`. */
export function checkWeights(
  name: string,
  weights: Matrix<Numbers>,
  inputs: number,
): Matrix<Float32Array> {
  const { rows, cols, data } = checkMatrix(name, weights);
  checkChoice(`${name}.rows`, rows, [inputs]);
  return { rows, cols, data: checkValues(`${name}.data`, data, rows * cols) };
}

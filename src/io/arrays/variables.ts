// Chooses one of the named arrays in a file.
import { describe, FormatError } from '../../core/errors.js';
import { describeShape, longAxes, sizeOf, type Variable } from './nd-array.js';

/** Leaves out single numbers and empty arrays, unless there is nothing else. */
export function withoutScalars(variables: Variable[]): Variable[] {
  const arrays = variables.filter(({ shape }) => sizeOf(shape) > 1);
  return arrays.length > 0 ? arrays : variables;
}

/** The matrices, or else the vectors. */
export function likelyArrays(variables: Variable[]): Variable[] {
  const arrays = withoutScalars(variables);
  const matrices = arrays.filter(({ shape }) => longAxes(shape).length > 1);
  return matrices.length > 0 ? matrices : arrays;
}

function list(variables: Variable[]): string {
  const items = variables
    .slice(0, 20)
    .map(({ name, shape }) => `${name} (${describeShape(shape)})`);
  return items.join(', ') + (variables.length > 20 ? ', …' : '');
}

/** The variable that is `wanted`, or else the only `likely` one. */
export function chooseVariable(
  variables: Variable[],
  wanted: string | undefined,
  likely: (variables: Variable[]) => Variable[],
): Variable {
  if (variables.length === 0) {
    throw new FormatError(
      'file',
      'an array of numbers',
      'none',
      'Text, tables and other objects are not read: save the numbers as a plain array.',
    );
  }
  if (wanted === undefined) {
    const choices = likely(variables);
    if (choices.length === 1) return choices[0];
    throw new FormatError(
      'file',
      'one array to choose',
      list(withoutScalars(variables)),
      'Name one with `variable`.',
    );
  }
  const exact = variables.findLast(({ name }) => name === wanted);
  const near = variables.filter(({ name }) => name.toLowerCase() === wanted.toLowerCase());
  if (exact || near.length === 1) return exact ?? near[0];
  throw new FormatError('variable', `one of ${list(variables)}`, describe(wanted));
}

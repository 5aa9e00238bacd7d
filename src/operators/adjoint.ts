import type { OperatorLike } from './bind.js';
import type { Operator } from './operator.js';
import { checkPart, definePart, hasOrthonormalColumns, type Part } from './parts.js';

export function adjointPart(part: Part): Part {
  return {
    rows: part.cols,
    cols: part.rows,
    orthonormalRows: hasOrthonormalColumns(part),
    norm: part.norm,
    bind: (scope, precision) => {
      const { apply, adjoint } = part.bind(scope, precision);
      return { apply: adjoint, adjoint: apply };
    },
  };
}

/** Aᵀ */
export function adjointOf(operator: OperatorLike): Operator {
  return definePart(adjointPart(checkPart('operator', operator)));
}

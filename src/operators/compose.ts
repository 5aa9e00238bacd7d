import { ArgumentRangeError } from '../core/errors.js';
import type { OperatorLike } from './bind.js';
import type { Operator } from './operator.js';
import { checkParts, definePart, hasOrthonormalColumns, type Part } from './parts.js';

/** |A|·|B| may lie far above |A·B|, so a norm is declared only where one factor preserves it. */
function productNorm(A: Part, B: Part): number | undefined {
  if (B.orthonormalRows) return A.norm;
  return hasOrthonormalColumns(A) ? B.norm : undefined;
}

function composePair(A: Part, B: Part, index: number): Part {
  if (A.cols !== B.rows) {
    throw new ArgumentRangeError(
      `operators[${index}]`,
      `${A.cols} rows, one for each column of operators[${index - 1}]`,
      String(B.rows),
    );
  }
  return {
    rows: A.rows,
    cols: B.cols,
    orthonormalRows: A.orthonormalRows && B.orthonormalRows,
    norm: productNorm(A, B),
    bind: (scope, precision) => {
      const [outer, inner] = [A, B].map(({ bind }) => bind(scope, precision));
      const between = scope.allocate(precision, B.rows);
      return {
        apply: (out, x) => {
          inner.apply(between, x);
          outer.apply(out, between);
        },
        adjoint: (out, y) => {
          outer.adjoint(between, y);
          inner.adjoint(out, between);
        },
      };
    },
  };
}

/** The product of the operators as written: `compose([A, B])` is A·B, which applies B first. */
export function compose(operators: readonly OperatorLike[]): Operator {
  return definePart(checkParts(operators).reduce(composePair));
}

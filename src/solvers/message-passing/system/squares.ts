// Sums of an operator's squared entries: exact for a matrix, and from random probes otherwise.
import type { BoundMaps, BoundOperator } from '../../../operators/operator.js';
import type { Floats } from '../../../wasm/array.js';
import { centredColumnSquares, centredRowSquares, combine, dot } from '../../../wasm/kernels.js';
import { withScope } from '../../../wasm/scope.js';
import { FIRST_PROBES, MOST_PROBES, probeSquares, type Span } from '../../probing.js';

/** The matrix left·rightᵀ, where `left` has norm 1 and right = Aᵀ·left. */
export interface RankOne {
  left: Floats;
  right: Floats;
}

export interface Squares {
  /** out[j] = Σᵢ weights[i]·B[i, j]² */
  ofColumns: (out: Floats, weights: Floats) => void;
  /** out[i] = Σⱼ weights[j]·B[i, j]² over a span. `parts` spans share the effort. */
  ofRows: (out: Floats, weights: Floats, span: Span, parts: number) => void;
}

/** B = A − part. */
export function without(A: BoundMaps, { left, right }: RankOne): BoundMaps {
  return {
    apply(out, x) {
      A.apply(out, x);
      combine(out, 1, out, -dot(right, x), left);
    },
    adjoint(out, y) {
      A.adjoint(out, y);
      combine(out, 1, out, -dot(left, y), right);
    },
  };
}

/** The squares of B = A − part. */
export function squaresOf(A: BoundOperator, part?: RankOne): Squares {
  const { rows, cols, entries } = A;
  const everyRow = { start: 0, end: rows };
  if (!entries) {
    const B = part ? without(A, part) : A;
    return {
      ofColumns: (out, weights) => probeSquares(out, B.adjoint, weights.read(), everyRow),
      ofRows: (out, weights, span, parts) =>
        probeSquares(
          out,
          B.apply,
          weights.read(),
          span,
          Math.max(FIRST_PROBES, Math.floor(MOST_PROBES / parts)),
        ),
    };
  }
  function withPart(out: Floats, body: (part: RankOne) => void): void {
    withScope((scope) =>
      body(part ?? { left: scope.zeros(out.kind, rows), right: scope.zeros(out.kind, cols) }),
    );
  }
  return {
    ofColumns: (out, weights) =>
      withPart(out, ({ left, right }) =>
        centredColumnSquares(out, entries, rows, left, right, weights),
      ),
    ofRows: (out, weights, { start, end }) =>
      withPart(out, ({ left, right }) => {
        const [matrix, w, own] = [entries, right, weights].map((values) => values.subarray(start));
        centredRowSquares(out, matrix, cols, end - start, left, w, own);
      }),
  };
}

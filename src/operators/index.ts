export type { OperatorLike } from './bind.js';
export { dotTest, type DotTestResult } from './dot-test.js';
export type { LinearOperator, Operator, OperatorFacts } from './operator.js';
export { adjointOf } from './adjoint.js';
export { compose } from './compose.js';
export { denseOperator } from './dense.js';
export { diagonalOperator } from './diagonal.js';
export {
  leastSquares,
  leastSquaresAsync,
  type LeastSquaresOptions,
  type LeastSquaresResult,
} from './least-squares.js';
export { operatorNorm, type OperatorNormOptions } from './norm.js';
export { scaleOperator } from './scale.js';
export { selectionOperator } from './selection.js';
export { stackHorizontally, stackVertically } from './stack.js';
export {
  dctOperator,
  fourierOperator,
  stoneOperator,
  walshHadamardOperator,
  waveletOperator,
} from './transforms.js';
export { maskedFourierOperator } from './masked-fourier.js';

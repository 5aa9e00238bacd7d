export type { OperatorLike } from './bind.js';
export { dotTest, type DotTestResult } from './dot-test.js';
export type { LinearOperator, Operator, OperatorFacts } from './operator.js';

export type { Shift } from './field.js';
export {
  estimateShift,
  opticalFlow,
  opticalFlowAsync,
  type FlowOptions,
  type FlowResult,
} from './optical-flow.js';
export { warp, warpOperator } from './warp.js';
export { endpointError, flowPicture, type FlowPictureOptions } from './picture.js';

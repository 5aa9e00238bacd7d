export {
  reconstructWithFlow,
  reconstructWithFlowAsync,
  reconstructWithShifts,
  reconstructWithShiftsAsync,
  type JointOptions,
  type JointReconstruction,
  type Motion,
  type ShiftedReconstruction,
} from './reconstruct.js';

// What a family of masks supplies. Readouts, noise and offsets are added elsewhere, once for all.
import type { Binder, BoundOperator } from '../operators/operator.js';
import type { Scope } from '../wasm/scope.js';
import type { CameraOptions, CameraSpec } from './spec.js';

/** One camera's patterns, as the rows of a matrix S. */
export interface Patterns {
  /** The magnitude that stands for full light. Left out if the patterns are 0-1 masks already. */
  readonly peak?: number;
  /** Products with S. */
  readonly bind: Binder;
  /** Row k of S, as a new array. */
  pattern(k: number): Float32Array;
  whiten(scope: Scope, request: WhiteningRequest): Whitening;
}

export interface WhiteningRequest {
  /** The patterns whose readings can be used, in rising order; undefined for all of them. */
  kept: Int32Array | undefined;
  /** Whether one unknown number may have been added to all the coefficients. */
  shifted: boolean;
  /** The share of the coefficients' variance that is noise, if it is known. */
  noiseShare: number | undefined;
}

/** The equations b = S·x, turned into y = A·x by a linear map. */
export interface Whitening {
  /** In Float32. Its rows are orthonormal, or nearly so with a norm of at most 1. */
  A: BoundOperator;
  /** From the kept coefficients b to y. */
  convert: (coefficients: Float64Array) => Float64Array;
}

export interface Family {
  /** The options that this family takes, beside those that every camera takes. */
  readonly options: readonly (keyof CameraOptions)[];
  /** Checks those options, and gives the family's part of the spec, with copies of any arrays. */
  resolve(options: CameraOptions, pixels: number): Pick<CameraSpec, 'count'> & Partial<CameraSpec>;
  patterns(spec: CameraSpec): Patterns;
}

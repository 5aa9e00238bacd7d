// What a family of masks supplies. Readouts, noise and offsets are added elsewhere, once for all.
import type { Binder, BoundOperator } from '../operators/operator.js';
import type { Pixels } from '../wasm/array.js';
import type { Scope } from '../wasm/scope.js';
import type { StoneTables } from './families/stone-tables.js';
import type { CameraOptions, CameraSpec } from './spec.js';

/** The rows of a matrix. */
export interface Rows {
  /** Products with the matrix. */
  readonly bind: Binder;
  /** Overwrites `out` with row k. */
  readonly write: (out: Pixels, k: number) => void;
}

/** One showing of a pattern: mask = bias·support + Σ gains[p]·(part p of the pattern). */
export interface Exposure {
  bias: number;
  gains: number[];
}

/** One camera's patterns, as the rows of a matrix S. A wave has two parts, and takes two rows. */
export interface Patterns extends Rows {
  /** The pixels that each pattern covers, if not all. They repeat after `period` patterns, if at all. */
  readonly support?: Rows & { readonly period?: number };
  /**
   * The widest even step between the exact readings of a scene of whole numbers: 0 if they have
   * none. Left out if a scene's structure can widen it, so that a step is no sign of rounding.
   */
  readonly exactStep?: number;
  /** STOne's tables, for previews. */
  readonly stone?: StoneTables;
  whiten(scope: Scope, request: WhiteningRequest): Whitening;
}

export interface WhiteningRequest {
  /** The patterns whose readings can be used, in rising order; undefined for all of them. */
  kept: Int32Array | undefined;
  /** Whether one unknown number may have been added to all the coefficients. */
  shifted: boolean;
  /** Each coefficient also holds this many times the light on its pattern's support. */
  light: number;
  /** The share of the coefficients' variance that is noise, if it is known. */
  noiseShare: number | undefined;
}

/** The equations b = S·x, turned into y = A·x by a linear map. */
export interface Whitening {
  /** In Float32. Its rows are orthonormal, or nearly so with a norm of at most 1. */
  A: BoundOperator;
  /** From the kept coefficients b to y. */
  convert: (coefficients: Float64Array) => Float64Array;
  /** With more patterns than pixels: the coefficients' noise, from the part that no picture explains. */
  unexplained?: (coefficients: Float64Array) => number;
}

export interface Family {
  /** The options that this family takes, beside those that every camera takes. */
  readonly options: readonly (keyof CameraOptions)[];
  /** Checks those options, and gives the family's part of the spec, with copies of any arrays. */
  resolve(options: CameraOptions, pixels: number): Pick<CameraSpec, 'count'> & Partial<CameraSpec>;
  /** The showings of each pattern, if the family sets them and not the readout. */
  readonly exposures?: (spec: CameraSpec) => Exposure[];
  /** The magnitude that stands for full light, if not 1. It is 0 if the patterns are 0-1 masks already. */
  readonly peak?: (spec: CameraSpec) => number;
  /** Builds the tables, when they are first needed. So it must refuse nothing. */
  patterns(spec: CameraSpec): Patterns;
}

import type { Matrix, Numbers } from '../core/types.js';

/** A family of masks. `'custom'` is the user's own `masks`. */
export type PatternFamily =
  'scrambled-hadamard' | 'walsh' | 'stone' | 'gaussian' | 'bernoulli' | 'orthoprojector' | 'custom';

/** The orders that have names. Each family takes some of them. */
export type OrderName = 'variable-density' | 'natural' | 'sequency' | 'zig-zag' | 'cake-cutting';

/**
 * How each pattern is shown: `'signed'` as it is, `'binary'` as a mask from 0 to 1, `'paired'` as
 * that mask and then its complement.
 */
export type Readout = 'signed' | 'paired' | 'binary';

export interface CameraOptions {
  width: number;
  height: number;
  /** `'custom'` if `masks` is given, and otherwise `'scrambled-hadamard'`. */
  patterns?: PatternFamily;
  /** `'signed'` if left out. */
  readout?: Readout;
  /** Patterns for each pixel, above 0 and at most 1. Give this or `count`. */
  rate?: number;
  /** The number of patterns. With `masks` or `rowIndex`, it takes the first ones. */
  count?: number;
  /** Chooses the masks of a random family. */
  seed?: number;
  /**
   * The order of the patterns, by name or as a list of indices. For Walsh patterns, index
   * u·width + v is the one with u sign changes down the picture and v along it.
   */
  order?: OrderName | Numbers;
  /** Walsh: with `'natural'`, the u and v of a listed index are rows of Sylvester's matrix. */
  numbering?: 'sequency' | 'natural';
  /** STOne: for each pixel, row by row, its column of the STOne matrix. */
  pixelIndex?: Numbers;
  /** STOne: for each pattern, its row of the STOne matrix. */
  rowIndex?: Numbers;
  /** Your own masks, one a row, taken as shown. */
  masks?: Matrix<Numbers>;
}

/** Everything that defines a camera, as plain data with no default left open. */
export interface CameraSpec extends Omit<CameraOptions, 'rate'> {
  patterns: PatternFamily;
  readout: Readout;
  count: number;
}

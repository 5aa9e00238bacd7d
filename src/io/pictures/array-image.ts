import { checkSize } from '../../core/check-arrays.js';
import { FormatError } from '../../core/errors.js';
import type { Raster } from '../../core/types.js';
import { describeShape, longAxes, type NdArray } from '../arrays/nd-array.js';
import { transpose } from '../arrays/transpose.js';
import { greyIfColourless } from './pixels.js';

/** @inline */
export type ChannelAxis = 'first' | 'last';

/** An axis no longer than this is taken for the channels. */
export const FEW_CHANNELS = 4;

/** An array of height x width, with or without an axis of channels, as a picture of its values. */
export function imageOfArray(
  name: string,
  array: NdArray,
  channelAxis?: ChannelAxis,
): Required<Raster> {
  const shape = array.shape.length > 3 ? longAxes(array.shape) : array.shape;
  const found = `${array.im ? 'a complex' : 'an'} array of ${describeShape(array.shape)}`;
  if (array.im || shape.length < 2 || shape.length > 3 || array.data.length === 0) {
    throw new FormatError(name, 'a real picture with 2 or 3 dimensions', found);
  }
  if (shape.length === 3 && !channelAxis && Math.min(shape[0], shape[2]) > FEW_CHANNELS) {
    throw new FormatError(
      name,
      `a picture with at most ${FEW_CHANNELS} channels`,
      found,
      'For more, set `channelAxis` to "first" or "last".',
    );
  }
  const first = shape.length === 3 && (channelAxis ? channelAxis === 'first' : shape[0] < shape[2]);
  const [height, width, channels = 1] = first ? [shape[1], shape[2], shape[0]] : shape;
  const pixels = checkSize(width, height);
  const values = new Float32Array(array.data);
  return greyIfColourless({
    width,
    height,
    channels,
    data: first ? values : transpose(values, pixels, channels),
  });
}

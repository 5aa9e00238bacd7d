// utif2 unpacks strips, but trusts them: it pads a short one with black, inflates without a bound,
// and loops for ever on an unknown LZW code. So each is checked first.
import { FormatError } from '../../core/errors.js';
import { lzwLength, packBitsLength } from '../../wasm/kernels.js';
import { withScope } from '../../wasm/scope.js';
import { damaged } from '../bytes.js';
import { inflate } from '../zlib/inflate.js';
import { TIFF } from './tiff-tags.js';

export const [UNCOMPRESSED, LZW, DEFLATE, PACKBITS, OLD_DEFLATE] = [1, 5, 8, 32773, 32946];

export function unsupported(expected: string, found: string): FormatError {
  return new FormatError(TIFF, expected, found, 'Save it as a plain TIFF, a PNG or an npy file.');
}

function wrongStrip(): FormatError {
  return damaged(TIFF, 'a strip does not hold its rows');
}

/** Whether utif2 is left to unpack such strips. */
export function isLeftPacked(compression: number): boolean {
  return compression === LZW || compression === PACKBITS;
}

/**
 * A strip that is sure to hold `length` bytes, unpacked unless it `isLeftPacked`. A last strip may
 * be filled up to `most`.
 */
export function checkStrip(
  compression: number,
  strip: Uint8Array,
  length: number,
  most: number,
): Uint8Array {
  if (isLeftPacked(compression)) {
    const found = withScope((scope) =>
      compression === LZW
        ? lzwLength(scope.allocate('u8', strip.length + 3).set(strip), strip.length)
        : packBitsLength(scope.copy('u8', strip)),
    );
    if (found >= length && found <= most) return strip;
    throw wrongStrip();
  }
  if (compression === DEFLATE || compression === OLD_DEFLATE) {
    strip = inflate(TIFF, strip, 'zlib', length, most);
  } else if (compression !== UNCOMPRESSED) {
    const name =
      compression <= 4 ? 'CCITT fax' : compression <= 7 ? 'JPEG' : `number ${compression}`;
    throw unsupported('PackBits, LZW, deflate or no compression', name);
  }
  if (strip.length < length) throw wrongStrip();
  return strip.subarray(0, length);
}

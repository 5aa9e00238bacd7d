/** The bytes of a part, from its constant: the inverse of `asText` in scripts/kernels/parts.js. */
export function partBytes(text: string): Uint8Array<ArrayBuffer> {
  const bytes = new Uint8Array(text.length);
  let count = 0;
  for (let i = 0; i < text.length; i++) {
    const code = text.charCodeAt(i);
    if (code < 40) bytes[count] = 86 * (code - 36);
    else bytes[count++] += code - 40 - 3;
  }
  return bytes.subarray(0, count);
}

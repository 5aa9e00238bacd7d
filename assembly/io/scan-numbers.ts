// The fast way through lines of plain numbers. Any other line is left to src/io/text.
import { get, set } from '../wasm/simd';
import { Length, Ptr } from '../wasm/types';

const TAB = 9;
const NEWLINE = 10;
const RETURN = 13;
const SPACE = 32;
const QUOTE = 34;
const PLUS = 43;
const MINUS = 45;
const ZERO = 48;
const HASH = 35;
const PERCENT = 37;
const LOWER_A = 97;
const LOWER_E = 101;

/** The powers of ten that Float64 holds exactly. */
const TENS = memory.data<f64>([
  1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15, 1e16, 1e17,
  1e18, 1e19, 1e20, 1e21, 1e22,
]);


@inline
function codeAt(at: usize): i32 {
  return load<u8>(at);
}


@inline
function isDigit(code: i32): bool {
  return <u32>(code - ZERO) < 10;
}

/** Printable ASCII, but for a quote and the marks of comments. */
@inline
function isText(code: i32): bool {
  return <u32>(code - SPACE) < 95 && code != QUOTE && code != HASH && code != PERCENT;
}


@inline
function skipPadding(at: usize, padding: i32): usize {
  while (codeAt(at) == SPACE || codeAt(at) == padding) at++;
  return at;
}


@inline
function upperHalf(value: f64): f64 {
  const scaled = value * 134217729.0;
  return scaled - (scaled - value);
}

/** a·b less its rounded value, exactly (Dekker). */
@inline
function productError(a: f64, b: f64): f64 {
  const a1 = upperHalf(a);
  const b1 = upperHalf(b);
  return a1 * b1 - a * b + a1 * (b - b1) + (a - a1) * b1 + (a - a1) * (b - b1);
}

/** whole·10^power, correctly rounded, or NaN where that takes more than twice the precision. */
@inline
function toDouble(whole: u64, power: i32): f64 {
  const size = abs(power);
  if (size > 44) return NaN;
  const ten = get<f64>(TENS, min(size, 22));
  if (whole >> 53 == 0 && size <= 22)
    return power < 0 ? <f64>(<i64>whole) / ten : <f64>(<i64>whole) * ten;
  if (power > 0) return NaN;

  // Both numbers are exact as sums of two doubles, and the remainder corrects their quotient.
  const high = <f64>(<i64>(whole >> 11)) * 2048;
  const low = <f64>((<i32>whole) & 2047);
  const value = high + low;
  const more = get<f64>(TENS, max(size - 22, 0));
  const divisor = ten * more;
  const quotient = value / divisor;
  const remainder =
    value -
    quotient * divisor -
    productError(quotient, divisor) +
    (high - value + low) -
    quotient * productError(ten, more);
  const correction = remainder / divisor;
  const result = quotient + correction * 1.000001;
  return result == quotient + correction * 0.999999 ? result : NaN;
}

/** Stores the number at `at`, and returns where it ends, or 0 if there is no plain number. */
@inline
function scanNumber(at: usize, point: i32, to: usize): usize {
  const negative = codeAt(at) == MINUS;
  at += (<usize>negative) | (<usize>(codeAt(at) == PLUS));
  const start = at;
  let whole: u64 = 0;
  let power = 0;
  for (; isDigit(codeAt(at)); at++) whole = whole * 10 + (codeAt(at) - ZERO);
  let digits = <i32>(at - start);
  if (codeAt(at) == point) {
    const fraction = ++at;
    for (; isDigit(codeAt(at)); at++) whole = whole * 10 + (codeAt(at) - ZERO);
    power = <i32>(fraction - at);
    digits -= power;
  }
  if (digits == 0) return 0;
  // 64 bits hold 19 digits, not counting the zeros in front.
  for (let zero = start; digits > 19; zero++) {
    if (codeAt(zero) == ZERO) digits--;
    else if (codeAt(zero) != point) return 0;
  }
  if ((codeAt(at) | 32) == LOWER_E) {
    const sign = codeAt(++at);
    at += (<usize>(sign == MINUS)) | (<usize>(sign == PLUS));
    if (!isDigit(codeAt(at))) return 0;
    let exponent = 0;
    for (; isDigit(codeAt(at)); at++) exponent = min(exponent * 10 + codeAt(at) - ZERO, 1 << 27);
    power += sign == MINUS ? -exponent : exponent;
  }
  const value = toDouble(whole, power);
  store<f64>(to, negative ? -value : value);
  return value == value ? at : 0;
}

/**
 * Reads one line, and returns where the next starts, or 0 if it is not a row of `kinds`: 0 for an
 * empty cell, 1 for a number, 2 for a date or time, 3 for a label. Only numbers are not NaN.
 */
export function scanRow(
  kinds: Ptr<u8>,
  cols: Length,
  at: Ptr<u8>,
  separator: i32,
  point: i32,
  out: Ptr<f64>,
): i32 {
  const padding = separator == TAB ? SPACE : TAB;
  for (let col = 0; col < cols; col++, out += 8) {
    at = skipPadding(at, padding);
    const kind = get<u8>(kinds, col);
    if (kind == 1) {
      const quoted = codeAt(at) == QUOTE;
      at = scanNumber(at + <usize>quoted, point, out);
      if (at == 0 || (quoted && codeAt(at++) != QUOTE)) return 0;
    } else {
      store<f64>(out, NaN);
      if (kind == 2 && !isDigit(codeAt(at))) return 0;
      if (kind == 3 && <u32>((codeAt(at) | 32) - LOWER_A) >= 26) return 0;
      let numbered = false;
      for (; kind != 0 && codeAt(at) != separator && isText(codeAt(at)); at++)
        if (isDigit(codeAt(at))) numbered = true;
      // A first label with no digit might be that of a total.
      if (kind == 3 && col == 0 && !numbered) return 0;
    }
    const stop = at;
    at = skipPadding(at, padding);
    if (codeAt(at) == separator) at++;
    else if (col + 1 < cols && !(separator == SPACE && at > stop)) return 0;
  }
  // Remarks with no digits may follow.
  if (separator != SPACE && codeAt(at - 1) == separator) {
    while (isText(codeAt(at)) && !isDigit(codeAt(at))) at++;
  }
  while (codeAt(at) == separator || codeAt(at) == RETURN) at++;
  return codeAt(at) == NEWLINE ? <i32>(at + 1) : 0;
}

/**
 * Reads rows up to the first other line, or a zero byte, and returns their number. `starts` gets
 * the offset of each, and of the line after them, plus `offset`.
 */
export function scanRows(
  kinds: Ptr<u8>,
  cols: Length,
  text: Ptr<u8>,
  separator: i32,
  point: i32,
  out: Ptr<f64>,
  starts: Ptr<i32>,
  offset: i32,
): i32 {
  let rows = -1;
  for (let at = text; at != 0; out += 8 * cols) {
    set<i32>(starts, ++rows, <i32>(at - text) + offset);
    at = <usize>scanRow(kinds, cols, at, separator, point, out);
  }
  return rows;
}

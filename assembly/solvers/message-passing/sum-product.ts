// The sum-product rule for a batch of factors of one shape. Beliefs and messages are logarithms, so
// no odds are too long. The sums themselves are plain products, with an exponential for each term.
//
// The work is done on rows of `width` bytes, which hold one value for each of `count` factors.
import { gather, scatterAdd } from '../../linalg/indexing';
import { dot, maxAbs } from '../../linalg/reductions';
import { all, logarithm, roughExp } from '../../wasm/math';
import { bytes, get, loadUpTo, maxLane, mulAdd, set, splatAt, storeUpTo } from '../../wasm/simd';
import { Length, Ptr } from '../../wasm/types';

/** ln 0. It is finite, so that differences are never NaN. */
const IMPOSSIBLE = -1e30;

/** Messages that run away round a loop stop here, where a belief still has digits left for others. */
const LEAST_MESSAGE = -1e8;

/** A message below this has settled, however much further it falls. */
const NEGLIGIBLE = -700;

/** Terms this far below the largest are lifted, so that no product of two is denormal. */
@inline
function leastTerm<T>(): f64 {
  return sizeof<T>() == 4 ? -40 : -340;
}

/** `value` in the lanes where `test` is possible. */
@inline
function wherePossible<T>(value: v128, test: v128): v128 {
  return v128.bitselect(value, all<T>(IMPOSSIBLE), v128.gt<T>(test, all<T>(IMPOSSIBLE / 10)));
}

/** The terms whose logarithms, none above 0, are given. */
export function raiseTerms<T>(out: Ptr<T>, logs: Ptr<T>, length: Length): void {
  const end = bytes<T>(length);
  for (let at: usize = 0; at < end; at += 16) {
    const lifted = v128.pmax<T>(loadUpTo(logs + at, end - at), all<T>(leastTerm<T>()));
    storeUpTo(out + at, end - at, roughExp<T>(lifted));
  }
}

/** Takes each factor's largest value out of the rows in `size` bytes, and writes it to `peaks`. */
function lower<T>(rows: usize, size: usize, width: usize, peaks: usize): void {
  for (let at: usize = 0; at < width; at += 16) {
    let peak = v128.load(rows + at);
    for (let row = at + width; row < size; row += width)
      peak = v128.pmax<T>(peak, v128.load(rows + row));
    v128.store(peaks + at, peak);
    peak = v128.pmax<T>(peak, all<T>(IMPOSSIBLE / 100));
    for (let row = at; row < size; row += width)
      v128.store(rows + row, v128.sub<T>(v128.load(rows + row), peak));
  }
}

/** out = a + b */
function addRows<T>(out: usize, a: usize, b: usize, width: usize): void {
  for (let at: usize = 0; at < width; at += 16)
    v128.store(out + at, v128.add<T>(v128.load(a + at), v128.load(b + at)));
}

/** Turns the rows of logarithms in `size` bytes into terms, and writes their sum and the peak. */
function sumTerms<T>(rows: usize, size: usize, width: usize, sums: usize, peaks: usize): void {
  lower<T>(rows, size, width, peaks);
  raiseTerms<T>(rows, rows, <i32>(size / sizeof<T>()));
  memory.copy(sums, rows, width);
  for (let row = width; row < size; row += width) addRows<T>(sums, sums, rows + row, width);
}

/**
 * What the variables believe of one state, apart from these factors' own messages. An impossible
 * state stays so: whatever else were sent for it would reach only other impossible states.
 */
function hear<T>(out: usize, plane: usize, variables: usize, messages: usize, count: i32): void {
  gather<T>(out, plane, variables, count);
  const end = bytes<T>(count);
  for (let at: usize = 0; at < end; at += 16) {
    const belief = v128.load(out + at);
    const cavity = v128.sub<T>(belief, loadUpTo(messages + at, end - at));
    v128.store(out + at, wherePossible<T>(cavity, belief));
  }
}

/** Moves the messages towards `news`, which become the changes. Returns the largest that matters. */
function renew<T>(messages: usize, news: usize, damping: T, count: i32): T {
  const end = bytes<T>(count);
  let most = all<T>(0);
  for (let at: usize = 0; at < end; at += 16) {
    const old = loadUpTo(messages + at, end - at);
    const given = loadUpTo(news + at, end - at);
    const whole = v128.pmax<T>(given, all<T>(LEAST_MESSAGE));
    const damped = mulAdd<T>(v128.splat<T>(damping), v128.sub<T>(old, whole), whole);
    const sent = wherePossible<T>(damped, v128.pmin<T>(given, old));
    storeUpTo(messages + at, end - at, sent);
    v128.store(news + at, v128.sub<T>(sent, old));
    const floor = all<T>(NEGLIGIBLE);
    const change = v128.sub<T>(v128.pmax<T>(sent, floor), v128.pmax<T>(old, floor));
    most = v128.pmax<T>(most, v128.abs<T>(change));
  }
  return maxLane<T>(most);
}

/** The entry for a state of the target and the `term`th combination of the others' states. */
@inline
function entryOf(state: i32, term: i32, states: i32, run: i32): i32 {
  return run == 1 ? term * states + state : term + ((term / run) * (states - 1) + state) * run;
}

/**
 * Renews the messages of `total` factors to their `target`th variables, and those variables' beliefs.
 * A new message keeps the share `damping` of the old one. Returns the largest change in a message.
 *
 * `variables` has a row of `total` for each of the `arity` places, with `sizes` states there. State s
 * of variable v is `beliefs[v + s·stride]`. `messages` has a row of `total` for each state of each
 * place. A factor's row-major table begins at its value of `starts`, in `logs` and in `weights`, which
 * `raiseTerms` made of them. The starts are all the same if `shared`.
 *
 * `work` has `room` values, and at least a vector for 3·entries/states + 2·states + 2, with the
 * target's states. If `counting`, the marginals of factors that share a table are added to `counts`.
 */
export function sendMessages<T>(
  beliefs: Ptr<T>,
  stride: i32,
  messages: Ptr<T>,
  variables: Ptr<i32>,
  sizes: Ptr<i32>,
  arity: i32,
  logs: Ptr<T>,
  weights: Ptr<T>,
  starts: Ptr<i32>,
  shared: bool,
  total: i32,
  target: i32,
  damping: T,
  work: Ptr<T>,
  room: i32,
  counts: Ptr<T>,
  counting: bool,
): T {
  const states = get<i32>(sizes, target);
  // The other variables' states make `terms` combinations, and those after the target `run`.
  let terms = 1;
  let run = 1;
  let rows = 0;
  let targetRow = 0;
  for (let place = 0; place < arity; place++) {
    const size = get<i32>(sizes, place);
    if (place == target) targetRow = rows;
    else terms *= size;
    if (place > target) run *= size;
    rows += size;
  }
  const most = <i32>((bytes<T>(room / (3 * terms + 2 * states + 2)) & ~15) / sizeof<T>());
  let largest = <T>0;

  for (let first = 0; first < total; first += most) {
    const count = min(total - first, most);
    const width = (bytes<T>(count) + 15) & ~15;
    const values = <i32>(width / sizeof<T>());
    const joint = work;
    const raised = joint + width * terms;
    const exact = raised + width * terms;
    const sums = exact + width * terms;
    const news = sums + width * states;
    const spare = news + width * states;
    const peaks = spare + width;
    const tables = starts + bytes<i32>(first);

    // What the other variables believe of each combination of their states, from the last place up.
    let filled: usize = 0;
    for (let place = arity - 1, row = rows; place >= 0; place--) {
      const size = get<i32>(sizes, place);
      row -= size;
      if (place == target) continue;
      for (let state = size - 1; state >= 0; state--) {
        const own = messages + bytes<T>((row + state) * total + first);
        const from = variables + bytes<i32>(place * total + first);
        const out = filled ? spare : joint + width * state;
        hear<T>(out, beliefs + bytes<T>(state * stride), from, own, count);
        for (let at: usize = 0; at < filled; at += width)
          addRows<T>(joint + filled * state + at, joint + at, spare, width);
      }
      filled = max(filled, width) * size;
    }
    lower<T>(joint, filled, width, peaks);
    raiseTerms<T>(raised, joint, values * terms);

    for (let state = 0; state < states; state++) {
      const sum = sums + width * state;
      for (let term = 0; term < terms; term++) {
        const entry = weights + bytes<T>(entryOf(state, term, states, run));
        const weight = splatAt<T>(entry, get<i32>(tables, 0));
        if (!shared) gather<T>(spare, entry, tables, count);
        const row = raised + width * term;
        for (let at: usize = 0; at < width; at += 16) {
          const part = v128.mul<T>(shared ? weight : v128.load(spare + at), v128.load(row + at));
          v128.store(sum + at, term ? v128.add<T>(part, v128.load(sum + at)) : part);
        }
      }
    }
    logarithm<T>(news, sums, values * states);

    // A sum so small that lifted terms show in it is taken again, beside its own largest term.
    for (let state = 0; state < states; state++) {
      const row = news + width * state;
      if (<f64>maxAbs<T>(row, count) < -0.55 * leastTerm<T>()) continue;
      for (let term = 0; term < terms; term++) {
        gather<T>(spare, logs + bytes<T>(entryOf(state, term, states, run)), tables, count);
        addRows<T>(exact + width * term, joint + width * term, spare, width);
      }
      sumTerms<T>(exact, filled, width, row, peaks);
      logarithm<T>(row, row, values);
      addRows<T>(row, row, peaks, width);
    }

    lower<T>(news, width * states, width, peaks);
    const targets = variables + bytes<i32>(target * total + first);
    for (let state = 0; state < states; state++) {
      const row = news + width * state;
      const plane = beliefs + bytes<T>(state * stride);
      const own = messages + bytes<T>((targetRow + state) * total + first);
      largest = max<T>(largest, renew<T>(own, row, damping, count));
      scatterAdd<T>(row, targets, plane, count);
      if (counting) gather<T>(row, plane, targets, count);
    }
    if (!counting) continue;

    // The chance of each state of the target is shared out among the parts of its sum.
    sumTerms<T>(news, width * states, width, spare, peaks);
    for (let state = 0; state < states; state++) {
      const row = news + width * state;
      for (let at: usize = 0; at < width; at += 16) {
        const whole = v128.mul<T>(v128.load(spare + at), v128.load(sums + width * state + at));
        v128.store(row + at, v128.div<T>(v128.load(row + at), whole));
      }
      for (let term = 0; term < terms; term++) {
        const entry = get<i32>(tables, 0) + entryOf(state, term, states, run);
        const share = <T>dot<T>(row, raised + width * term, count);
        set<T>(counts, entry, <T>(get<T>(counts, entry) + get<T>(weights, entry) * share));
      }
    }
  }
  return largest;
}

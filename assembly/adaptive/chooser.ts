// Which atom to read next. An atom is a candidate once its parent has been read, and its promise is
// a guess at the magnitude of its coefficient. The most promising one in the whole picture is next.
// Atom `node` of a patch has the slot patch·nodes + node.
//
// By Soni and Haupt's rule, an atom promises what its parent gave. Each parent that is read joins
// the tournament, and stays until all its children are taken.
//
// By prediction, it promises its usual magnitude, times how far above their own usual magnitudes the
// patch's readings have been: a mean that is weighted by their affinity to it. So one reading that
// happens to be small ends nothing. Each patch enters its most promising candidate.
import { get, set } from '../wasm/simd';
import { Length, Ptr } from '../wasm/types';
import { OUT, Tournament } from './tournament';

/** Four words. An atom that was read has only `sum`: its magnitude over the usual one. */
@unmanaged
class Entry {
  node: i32;
  weight: f32;
  sum: f64;
}

const ENTRY: usize = 16;

/**
 * Four words. A patch has room for an entry for each node. Up to `readEnd` are the atoms that were
 * read, and from `candidateStart` on the candidates, the latest first.
 */
@unmanaged
class Patch {
  readEnd: usize;
  candidateStart: usize;
  /** The entry of its most promising candidate. */
  favourite: usize;
  /** Atoms that it may still have. */
  quota: i32;
}

/** At most 20 words. */
@unmanaged
class Chooser extends Tournament {
  nodes: i32;
  /** A node's children are first[node + 1] and its chain of siblings, which ends at −1. */
  first: usize;
  sibling: usize;
  patches: usize;
  predicts: bool;
  /** By the parent's rule, a word for each of those that have `joined`: the slot of its next child. */
  entries: usize;
  joined: i32;
  magnitudes: usize;
  affinities: usize;
  assured: usize;
  /** The patch whose score is out of date, or −1. A choice and its reading then share one renewal. */
  stale: i32;
  /** The patch of the last choice, and what that promised. */
  taken: i32;
  promise: f64;


  @inline patch(index: i32): Patch {
    return changetype<Patch>(this.patches + offsetof<Patch>() * index);
  }


  @inline room(patch: i32): usize {
    return this.entries + ENTRY * <usize>(patch * this.nodes);
  }
}

function renew(chooser: Chooser): void {
  const index = chooser.stale;
  if (index < 0) return;
  const patch = chooser.patch(index);
  const start = patch.candidateStart;
  let best = OUT;
  let favourite = start;
  for (let at = chooser.room(index + 1) - ENTRY; at >= start; at -= ENTRY) {
    const entry = changetype<Entry>(at);
    let promise = get<f64>(chooser.assured, entry.node);
    if (promise == 0)
      promise = (<f64>get<f32>(chooser.magnitudes, entry.node) / <f64>entry.weight) * entry.sum;
    favourite = select<usize>(at, favourite, promise > best);
    best = f64x2.extract_lane(f64x2.pmax(f64x2.splat(best), f64x2.splat(promise)), 0);
  }
  patch.favourite = favourite;
  chooser.replay(index, best, false);
  chooser.stale = -1;
}

/** Takes the magnitude of an atom. Node −1 stands above the roots. */
function observe(chooser: Chooser, index: i32, node: i32, magnitude: f64): void {
  const nodes = chooser.nodes;
  let child = get<i32>(chooser.first, node + 1);
  if (!chooser.predicts) {
    if (child < 0) return;
    set<i32>(chooser.entries, chooser.joined, index * nodes + child);
    chooser.replay(chooser.joined++, magnitude, true);
    return;
  }
  const patch = chooser.patch(index);
  const affinities = chooser.affinities;
  if (node >= 0) {
    const read = changetype<Entry>(patch.readEnd);
    const ratio = magnitude / <f64>get<f32>(chooser.magnitudes, node);
    read.node = node;
    read.sum = ratio;
    patch.readEnd += ENTRY;
    for (let at = patch.candidateStart, end = chooser.room(index + 1); at < end; at += ENTRY) {
      const entry = changetype<Entry>(at);
      const affinity = get<f32>(affinities, node * nodes + entry.node);
      entry.sum += <f64>affinity * ratio;
      entry.weight += affinity;
    }
  }
  for (; child >= 0; child = get<i32>(chooser.sibling, child)) {
    let sum: f64 = 0;
    let weight: f32 = 0;
    for (let at = chooser.room(index), end = patch.readEnd; at < end; at += ENTRY) {
      const read = changetype<Entry>(at);
      const affinity = get<f32>(affinities, child * nodes + read.node);
      sum += <f64>affinity * read.sum;
      weight += affinity;
    }
    const entry = changetype<Entry>((patch.candidateStart -= ENTRY));
    entry.node = child;
    entry.sum = sum;
    entry.weight = weight;
  }
  if (index != chooser.stale) renew(chooser);
  chooser.stale = index;
}

/**
 * Sets up `state` with the roots as candidates. It keeps the addresses of the other arrays: two
 * `ranks` and a score for each entrant, four words of `patches` for each of `count` patches, and
 * four of `entries` for each slot if it `predicts`, or else one for each entrant. `assured` is what
 * a node promises in any case, or 0.
 */
export function startChooser(
  state: Ptr<i32>,
  first: Ptr<i32>,
  sibling: Ptr<i32>,
  ranks: Ptr<f64>,
  scores: Ptr<f64>,
  patches: Ptr<i32>,
  entries: Ptr<i32>,
  magnitudes: Ptr<f32>,
  affinities: Ptr<f32>,
  assured: Ptr<f64>,
  count: i32,
  nodes: i32,
  budget: i32,
  fixed: bool,
  predicts: bool,
): void {
  const chooser = changetype<Chooser>(state);
  chooser.open(predicts ? count : count + budget, ranks, scores);
  chooser.nodes = nodes;
  chooser.first = first;
  chooser.sibling = sibling;
  chooser.patches = patches;
  chooser.predicts = predicts;
  chooser.entries = entries;
  chooser.joined = 0;
  chooser.magnitudes = magnitudes;
  chooser.affinities = affinities;
  chooser.assured = assured;
  chooser.stale = -1;
  for (let index = 0; index < count; index++) {
    const patch = chooser.patch(index);
    patch.readEnd = chooser.room(index);
    patch.candidateStart = chooser.room(index + 1);
    patch.quota = fixed ? (budget - index + count - 1) / count : budget;
    observe(chooser, index, -1, Infinity);
  }
}


@inline
function takeFavourite(chooser: Chooser): i32 {
  const index = (chooser.stale = chooser.taken = chooser.winner);
  const patch = chooser.patch(index);
  const node = changetype<Entry>(patch.favourite).node;
  for (let at = patch.favourite; at > patch.candidateStart; at -= ENTRY)
    v128.store(at, v128.load(at - ENTRY));
  patch.candidateStart += ENTRY;
  return index * chooser.nodes + node;
}


@inline
function takeChild(chooser: Chooser): i32 {
  const parent = chooser.winner;
  const slot = get<i32>(chooser.entries, parent);
  const start = (chooser.taken = slot / chooser.nodes) * chooser.nodes;
  const next = get<i32>(chooser.sibling, slot - start);
  if (next < 0) chooser.replay(parent, OUT, false);
  else set<i32>(chooser.entries, parent, start + next);
  return slot;
}

/** Removes the best candidate and returns its slot, or −1 if none promises `bar`, which is not negative. */
export function chooseAtom(state: Ptr<i32>, bar: f64): i32 {
  const chooser = changetype<Chooser>(state);
  while (true) {
    renew(chooser);
    if (chooser.best < bar) return -1;
    chooser.promise = chooser.best;
    const slot = chooser.predicts ? takeFavourite(chooser) : takeChild(chooser);
    if (chooser.patch(chooser.taken).quota-- > 0) return slot;
  }
}

/** What the last atom that was chosen promised. */
export function lastPromise(state: Ptr<i32>): f64 {
  return changetype<Chooser>(state).promise;
}

/** Takes the coefficient of an atom that was chosen. */
export function observeAtom(state: Ptr<i32>, slot: i32, value: f64): void {
  const chooser = changetype<Chooser>(state);
  observe(chooser, slot / chooser.nodes, slot % chooser.nodes, abs(value));
}

/**
 * Chooses and observes atoms in turn, until `slots` is full or none promises `bar`, and returns
 * their number. `values` comes in as standard noise, which each node scales by its own `spreads`.
 */
export function readAtoms(
  slots: Ptr<i32>,
  values: Ptr<f64>,
  state: Ptr<i32>,
  coefficients: Ptr<f32>,
  spreads: Ptr<f64>,
  bar: f64,
  length: Length,
): i32 {
  const chooser = changetype<Chooser>(state);
  for (let i = 0; i < length; i++) {
    const slot = chooseAtom(state, bar);
    if (slot < 0) return i;
    const patch = chooser.taken;
    const node = slot - patch * chooser.nodes;
    const value = <f64>get<f32>(coefficients, slot) + get<f64>(spreads, node) * get<f64>(values, i);
    set<i32>(slots, i, slot);
    set<f64>(values, i, value);
    observe(chooser, patch, node, abs(value));
  }
  return length;
}

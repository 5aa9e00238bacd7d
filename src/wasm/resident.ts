// A bounded cache of the library's own immutable data in WASM memory: mask tables, FFT plans.

const MOST_BYTES = 256 * 2 ** 20;
const MOST_ENTRIES = 64;

/** A `lasting` entry counts as this share of one. */
const LASTING_SHARE = 1 / 64;

/** What an entry's memory belongs to. */
interface Owner {
  readonly byteLength: number;
  /** The entries that it was built on. */
  readonly residents: readonly Resident[];
  close(): void;
}

export interface Resident {
  readonly name: string;
  readonly value: unknown;
  readonly owner: Owner;
  readonly lasting: boolean;
  /** Open scopes that use it. It is never evicted while there are any. */
  users: number;
  /** The value of `uses` when it was last asked for. */
  lastUse: number;
}

const entries = new Map<string, Resident>();
let uses = 0;

/** One costly entry and those that it was built on. They do not count towards the bound. */
let spared = new Set<Resident>();

/** Whether the cache is known to be within its bounds, as it is for every call that only reads it. */
let withinBounds = true;

// Keys are held weakly, so an abandoned camera is collected, and its entry just ages out.
const objectIds = new WeakMap<object, string>();
let nextObjectId = 0;

export type ResidentKey = readonly (string | number | object)[];

function nameOf(key: ResidentKey): string {
  const parts = key.map((part) => {
    if (typeof part !== 'object') return part;
    if (!objectIds.has(part)) objectIds.set(part, `#${nextObjectId++}`);
    return objectIds.get(part);
  });
  return parts.join('/');
}

/** The entry for `key`, made if need be. Pair each call with `releaseResident`. */
export function acquireResident(
  key: ResidentKey,
  make: () => Pick<Resident, 'value' | 'owner' | 'lasting'>,
): Resident {
  const name = nameOf(key);
  let entry = entries.get(name);
  if (!entry) {
    entry = { name, ...make(), users: 0, lastUse: 0 };
    entries.set(name, entry);
    withinBounds = false;
  }
  entry.lastUse = ++uses;
  entry.users++;
  return entry;
}

/** Keeps an entry, whatever its size, until another is spared or memory runs out. */
export function spareResident(entry: Resident): void {
  if (spared.values().next().value !== entry) withinBounds = false;
  spared = new Set([entry]);
  for (const { owner } of spared) for (const part of owner.residents) spared.add(part);
}

export function releaseResident(entry: Resident): void {
  entry.users--;
  if (!withinBounds) evictResidents(MOST_BYTES);
}

/** Frees unused entries, oldest first, until the cache is within its bounds. */
export function evictResidents(maxBytes: number): void {
  if (maxBytes === 0) spared.clear();
  withinBounds = false;
  const isOver = (): boolean => {
    let [count, bytes] = [0, 0];
    for (const entry of entries.values()) {
      count += entry.lasting ? LASTING_SHARE : 1;
      if (!spared.has(entry)) bytes += entry.owner.byteLength;
    }
    return count > MOST_ENTRIES || bytes > maxBytes;
  };
  while (isOver()) {
    let oldest: Resident | undefined;
    for (const entry of entries.values()) {
      const unused = entry.users === 0 && !spared.has(entry);
      if (unused && entry.lastUse < (oldest?.lastUse ?? Infinity)) oldest = entry;
    }
    if (!oldest) return;
    entries.delete(oldest.name);
    oldest.owner.close();
  }
  withinBounds = true;
}

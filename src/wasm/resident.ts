// A bounded cache of the library's own immutable data in WASM memory: mask tables, FFT plans.

const MAX_BYTES = 256 * 2 ** 20;
const MAX_ENTRIES = 64;

/** What an entry's memory belongs to. */
interface Owner {
  readonly byteLength: number;
  close(): void;
}

export interface Resident {
  readonly name: string;
  readonly value: unknown;
  readonly owner: Owner;
  /** Open scopes that use it. It is never evicted while there are any. */
  users: number;
}

/** Least recently used first. */
const entries = new Map<string, Resident>();

// Keys are held weakly, so an abandoned camera is collected, and its entry just ages out.
const objectIds = new WeakMap<object, number>();
let nextObjectId = 0;

export type ResidentKey = readonly (string | number | object)[];

function nameOf(key: ResidentKey): string {
  const parts = key.map((part) => {
    if (typeof part !== 'object') return part;
    if (!objectIds.has(part)) objectIds.set(part, nextObjectId++);
    return `#${String(objectIds.get(part))}`;
  });
  return parts.join('/');
}

/** The entry for `key`, made if need be. Pair each call with `releaseResident`. */
export function acquireResident(
  key: ResidentKey,
  make: () => { value: unknown; owner: Owner },
): Resident {
  const name = nameOf(key);
  const entry = entries.get(name) ?? { name, ...make(), users: 0 };
  entries.delete(name);
  entries.set(name, entry);
  entry.users++;
  return entry;
}

export function releaseResident(entry: Resident): void {
  entry.users--;
  evictResidents(MAX_BYTES);
}

/** Frees unused entries, oldest first, until the cache is within its bounds. */
export function evictResidents(maxBytes: number): void {
  const total = (): number => {
    let bytes = 0;
    for (const { owner } of entries.values()) bytes += owner.byteLength;
    return bytes;
  };
  while (entries.size > MAX_ENTRIES || total() > maxBytes) {
    const oldest = [...entries.values()].find(({ users }) => users === 0);
    if (!oldest) return;
    entries.delete(oldest.name);
    oldest.owner.close();
  }
}

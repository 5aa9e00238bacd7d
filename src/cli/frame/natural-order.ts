/** No file's name is longer. */
const LONGEST = 255;

/** Names as people sort them: 2.png comes before 10.png. */
export function inNaturalOrder(names: string[]): string[] {
  // A collator takes a quarter of Node's start to load. Names that differ only in numbers need none.
  if (new Set(names.map((name) => name.replace(/\d+/g, '0'))).size > 1)
    return [...names].sort(new Intl.Collator('en', { numeric: true }).compare);
  return names
    .map((name) => ({ name, key: name.replace(/\d+/g, (digits) => digits.padStart(LONGEST, '0')) }))
    .sort((a, b) => Number(a.key > b.key) - Number(a.key < b.key))
    .map(({ name }) => name);
}

// The tests that reach compression and checksums, again with the zlib that browsers get.
import { describe, expect, test, vi } from 'vitest';
import { inflate } from '#zlib';
import * as portable from '../../src/io/zlib/portable.js';

vi.mock('#zlib', () => import('../../src/io/zlib/portable.js'));

test("it stands in for Node's", () => expect(inflate).toBe(portable.inflate));

describe.each(['inflate', 'arrays', 'idx', 'pictures', 'specifications', 'damage', 'capture'])(
  '%s',
  (name) => import(`./${name}.test.ts`),
);

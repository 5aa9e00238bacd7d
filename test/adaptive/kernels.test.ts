import { expect, test } from 'vitest';
import { Random } from '../../src/linalg/random.js';
import {
  addPatches,
  cutPatches,
  halveColumns,
  listSupport,
  tallySlots,
} from '../../src/wasm/kernels.js';
import { withScope } from '../../src/wasm/scope.js';

const count = (length) => Array.from({ length }, (_, i) => i);

test.each([1, 2, 3, 4, 5, 8, 9])('patches %i wide are cut, added back and halved', (side) => {
  const [width, corners] = [side + 2, [1, 0, side + 4]];
  const pixels = count(3 * width);
  const places = corners.flatMap((corner) =>
    count(2 * side).map((i) => corner + Math.floor(i / side) * width + (i % side)),
  );
  withScope((scope) => {
    const [table, image] = [scope.copy('i32', corners), scope.copy('f32', pixels)];
    const patches = scope.allocate('f32', places.length);
    cutPatches(table, patches, image, width, side, 2);
    expect([...patches.read()]).toEqual(places);
    addPatches(table, patches, image, width, side, 2);
    const added = pixels.map((i) => i * (1 + places.filter((place) => place === i).length));
    expect([...image.read()]).toEqual(added);
    halveColumns(image, width, 1, side + 1);
    expect([...image.read()]).toEqual(
      added.map((value, i) => (i % width >= 1 && i % width <= side ? value / 2 : value)),
    );
  });
});

test.each([0, 1, 4, 5, 15])('%i slots are tallied, and their support is listed', (length) => {
  const slots = [...new Random(length).sample(15, length)];
  const values = slots.map((slot) => (slot % 5) - 2);
  withScope((scope) => {
    const [list, byPatch, byNode] = [
      scope.copy('i32', slots),
      scope.zeros('f64', 5),
      scope.zeros('f64', 3),
    ];
    tallySlots(list, byPatch, byNode, 3);
    const tally = (size, of) =>
      count(size).map((i) => slots.filter((slot) => of(slot) === i).length);
    expect([...byPatch.read()]).toEqual(tally(5, (slot) => Math.floor(slot / 3)));
    expect([...byNode.read()]).toEqual(tally(3, (slot) => slot % 3));
    const found = listSupport(list, scope.copy('f64', values), 1, scope.zeros('u8', 15));
    expect([...list.subarray(0, found).read()]).toEqual(
      count(15).filter((slot) => slots.includes(slot) && slot % 5 !== 2),
    );
  });
});

import { expect, test } from 'vitest';
import { Task } from '../../src/cli/frame/task.js';
import { findLevels } from '../../src/cli/masks/levels.js';
import { createCamera } from '../../src/index.js';
import { FAMILIES } from '../camera/registry.js';

test.each(FAMILIES)('the levels of $name are those of all its masks', async (family) => {
  for (const readout of family.readouts) {
    const camera = createCamera({ ...family.options, readout, count: 20 });
    const values = Array.from({ length: camera.readingCount }, (_, k) => [
      ...camera.mask(k).data,
    ]).flat();
    const signed = values.some((value) => value < 0);
    const peak = Math.max(signed ? 0 : 1, ...values.map(Math.abs));
    const twoLevel = values.every((value) => value === peak || value === (signed ? -peak : 0));
    expect(await findLevels(camera, new Task())).toEqual({ signed, peak, twoLevel });
  }
});

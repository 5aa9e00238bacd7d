import { exportedNames } from '../../scripts/kernels/assembly-entry.js';

/** A module's exports by the names of their functions. One that ends in `_f32` is generic. */
export const byName = (exports) =>
  new Proxy(
    {},
    {
      get: (_, name) =>
        exports[
          exportedNames({ name: name.replace('_f32', ''), generic: name.endsWith('_f32') })[0]
        ],
    },
  );

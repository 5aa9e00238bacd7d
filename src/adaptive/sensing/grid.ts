// A picture covered by whole patches, row by row. The last in each row and column is moved back to
// end at the edge, so that every mask is a whole atom. Where patches overlap they are averaged.
import { checkSize } from '../../core/check-arrays.js';
import { ArgumentRangeError } from '../../core/errors.js';
import type { Box, Size } from '../../core/types.js';
import type { Plan } from '../../transforms/plans.js';
import type { Pixels } from '../../wasm/array.js';
import { addPatches, cutPatches, halveColumns } from '../../wasm/kernels.js';
import type { Scope } from '../../wasm/scope.js';
import type { Basis } from './basis.js';

/** Patches go through in groups of this many, so that small ones stay in the cache. */
const GROUP = 256;

export class PatchGrid {
  readonly across: number;
  readonly down: number;
  readonly patches: number;
  /** Atoms in a patch. Atom `node` of a patch has the slot patch·nodes + node. */
  readonly nodes: number;
  readonly slots: number;

  constructor(
    readonly basis: Basis,
    readonly picture: Size,
  ) {
    const { width, height } = picture;
    checkSize(width, height);
    if (width < basis.width || height < basis.height) {
      const expected = `at least one patch of ${basis.width}x${basis.height}`;
      throw new ArgumentRangeError('scene', expected, `${width}x${height}`);
    }
    this.across = Math.ceil(width / basis.width);
    this.down = Math.ceil(height / basis.height);
    this.patches = this.across * this.down;
    this.nodes = basis.parents.length;
    this.slots = this.patches * this.nodes;
  }

  box(patch: number): Box {
    const { width, height } = this.basis;
    const x = Math.min((patch % this.across) * width, this.picture.width - width);
    const y = Math.min(Math.floor(patch / this.across) * height, this.picture.height - height);
    return { x, y, width, height };
  }

  /** Forward takes a picture to the coefficients in all the slots. */
  bind(scope: Scope): Plan {
    const { basis } = this;
    const { width, height } = this.picture;
    const plan = basis.bind(scope);
    const pixels = basis.width * basis.height;
    const most = Math.min(this.patches, GROUP);
    const room = scope.allocate('f32', most * pixels);
    const corners = scope.copy(
      'i32',
      new Int32Array(this.patches).map((_, patch) => {
        const { x, y } = this.box(patch);
        return y * width + x;
      }),
    );
    const groups = Array.from({ length: Math.ceil(this.patches / most) }, (_, group) => {
      const [first, end] = [group * most, Math.min(this.patches, (group + 1) * most)];
      return {
        places: corners.subarray(first, end),
        patches: room.subarray(0, (end - first) * pixels),
        slots: [first * this.nodes, end * this.nodes] as const,
      };
    });
    const sizes = [width, basis.width, basis.height] as const;
    const [spareCols, spareRows] = [width % basis.width, height % basis.height];
    return {
      forward(out, image) {
        for (const { places, patches, slots } of groups) {
          cutPatches(places, patches, image as Pixels, ...sizes);
          plan.forward(out.subarray(...slots), patches);
        }
      },
      inverse(out, coefficients) {
        const image = out.fill(0) as Pixels;
        for (const { places, patches, slots } of groups) {
          plan.inverse(patches, coefficients.subarray(...slots));
          addPatches(places, patches, image, ...sizes);
        }
        // Only the patches that were moved back overlap others: in one band of columns, and one of rows.
        if (spareCols > 0) halveColumns(image, width, width - basis.width, width - spareCols);
        const band = image.subarray((height - basis.height) * width, (height - spareRows) * width);
        if (spareRows > 0) halveColumns(band, width, 0, width);
      },
    };
  }
}

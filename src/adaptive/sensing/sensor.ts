import { checkChoice, checkInteger, checkNumber, checkOptions } from '../../core/check.js';
import { ArgumentRangeError } from '../../core/errors.js';
import {
  ASYNC_RUN_OPTIONS,
  RUN_OPTIONS,
  runSteps,
  runStepsAsync,
  type AsyncRunOptions,
  type RunOptions,
  type Steps,
} from '../../core/iteration.js';
import type { Box, Raster, Size } from '../../core/types.js';
import type { Ints } from '../../wasm/array.js';
import { affine, chooseAtom, clamp, lastPromise, maxAbs, observeAtom } from '../../wasm/kernels.js';
import { stepsWithScope, withScope, type Scope } from '../../wasm/scope.js';
import { basisOf, type SensingTree } from './basis.js';
import { bindChooser } from './chooser.js';
import { supportOf, tallyOf, type Coefficients } from './coefficients.js';
import { ESTIMATES, pictureSteps, type Estimate } from './estimate.js';
import { PatchGrid } from './grid.js';
import { checkSettings, SENSING_OPTIONS, type SensingOptions, type Settings } from './settings.js';

/** A mask that the sensor wants shown. Its reading is the sum of the mask times the scene in `box`. */
export interface MaskRequest {
  /** Counts the masks handed out, from 0. */
  id: number;
  /** Counts the patches, row by row. */
  patch: number;
  /** The atom's place in the tree. */
  node: number;
  /** The patch's place in the scene. */
  box: Box;
}

/** The scene's size is one patch if left out. */
export interface TreeSensorOptions extends SensingOptions, Partial<Size> {}

/** The options of a tree sensor's `picture`. */
export interface TreePictureOptions {
  /** What fills in the atoms that were not read; `'zeros'` is the quickest. Default: the sensor's own. */
  estimate?: Estimate;
}

/** Chooses each mask from the readings so far. The caller shows the masks, and sets the pace. */
export interface TreeSensor {
  /** Hands out another mask, or undefined if none is ready: it is `done`, or waits for readings. */
  next(): MaskRequest | undefined;
  /**
   * Hands out all the masks that are ready, or `limit` of them. Under a budget, ready means nearly
   * as promising as the best.
   */
  batch(limit?: number): MaskRequest[];
  /** The values of a mask that was handed out, the size of its box. */
  mask(id: number): Raster;
  /** Takes the reading of a mask that was handed out, in any order. An error changes nothing. */
  record(id: number, reading: number): void;
  /** The masks that were handed out and still have no reading. */
  pending(): MaskRequest[];
  /** The picture from the readings so far. */
  picture(options?: TreePictureOptions & RunOptions): Raster;
  /** As `picture`, but it leaves the event loop free. Readings that come meanwhile are left out. */
  pictureAsync(options?: TreePictureOptions & AsyncRunOptions): Promise<Raster>;
  /** One pixel for each patch: the atoms read there, for each of its pixels. */
  rateMap(): Raster;
  /** The atoms whose reading reached the threshold, as patch · atoms + node, in order. */
  support(): Int32Array;
  /** Whether every reading is in, and no more are wanted. */
  readonly done: boolean;
  /** Atoms read so far. */
  readonly count: number;
  /** Readings recorded so far: two for each atom when paired. */
  readonly readingCount: number;
}

/** Under a budget, a batch ends at this share of its first mask's promise. */
const BATCH_SHARE = 0.7;

const FLOAT32_MAX = 3.4e38;

/** One unit in the last place of a Float32 above 1. */
const JUST_OVER_ONE = 1 + 2 ** -23;

class Sensor implements TreeSensor {
  count = 0;
  readingCount = 0;
  private readonly settings: Settings;
  /** Masks for each atom. */
  private readonly shots: number;
  /** The slot of each atom that has been chosen. */
  private readonly chosen: Int32Array;
  private chosenCount = 0;
  /** What the last of them promised. */
  private promise = 0;
  /** Whether no atom will ever be chosen again. */
  private spent = false;
  /** For each mask; NaN until it is recorded. */
  private readonly readings: Float64Array;
  private handedOut = 0;
  /** The first `count` are filled, and never change. `turns` has the `chosenCount` as each came in. */
  private readonly read: { slots: Int32Array; values: Float64Array; turns: Int32Array };

  constructor(
    private readonly grid: PatchGrid,
    options: SensingOptions,
  ) {
    const { budget, paired } = (this.settings = checkSettings(grid, options));
    this.shots = paired ? 2 : 1;
    this.readings = new Float64Array(this.shots * budget).fill(NaN);
    const [chosen, slots, turns] = [0, 1, 2].map(() => new Int32Array(budget));
    this.chosen = chosen;
    this.read = { slots, values: new Float64Array(budget), turns };
  }

  get done(): boolean {
    return (
      this.readingCount === this.handedOut &&
      !this.withChooser((chooser) => this.hasMask(chooser, this.settings.least))
    );
  }

  next(): MaskRequest | undefined {
    return this.batch(1).at(0);
  }

  batch(limit?: number): MaskRequest[] {
    const most = limit === undefined ? Infinity : checkInteger('limit', limit, { min: 1 });
    const { least, budget } = this.settings;
    return this.withChooser((chooser) => {
      if (!this.hasMask(chooser, least)) return [];
      const requests = [];
      const bar = budget < this.grid.slots ? Math.max(least, BATCH_SHARE * this.promise) : least;
      do requests.push(this.request(this.handedOut++));
      while (requests.length < most && this.hasMask(chooser, bar));
      return requests;
    });
  }

  mask(id: number): Raster {
    const { basis, nodes } = this.grid;
    const { paired, scale } = this.settings;
    const data = basis.atom(this.slotOf(this.checkId(id)) % nodes);
    if (paired || scale !== 1)
      withScope((scope) => {
        const atom = scope.copy('f32', data);
        // The gain of a pair errs upwards, so that the clamp makes the largest value exactly 1.
        const sign = id % 2 === 1 ? -1 : 1;
        affine(atom, paired ? (sign * JUST_OVER_ONE) / maxAbs(atom) : scale, atom, 0);
        if (paired) clamp(atom, atom, 0, 1);
        atom.read(data);
      });
    return { width: basis.width, height: basis.height, data };
  }

  record(id: number, reading: number): void {
    const { readings, shots, settings, grid } = this;
    if (!Number.isNaN(readings[this.checkId(id)]))
      throw new ArgumentRangeError(
        'id',
        'a mask that awaits its reading',
        `${id}, which was already recorded`,
      );
    const slot = this.slotOf(id);
    const factor = 1 / settings.gains[slot % grid.nodes];
    const most = FLOAT32_MAX / shots / factor;
    if (typeof reading !== 'number' || !(Math.abs(reading) <= most))
      checkNumber('reading', checkNumber('reading', reading), { min: -most, max: most });

    readings[id] = reading;
    this.readingCount++;
    const value = factor * (settings.paired ? readings[id & ~1] - readings[id | 1] : reading);
    if (Number.isNaN(value)) return;
    this.read.slots[this.count] = slot;
    this.read.turns[this.count] = this.chosenCount;
    this.read.values[this.count++] = value;
  }

  pending(): MaskRequest[] {
    const requests = [];
    for (let id = 0; id < this.handedOut; id++)
      if (Number.isNaN(this.readings[id])) requests.push(this.request(id));
    return requests;
  }

  picture(options: TreePictureOptions & RunOptions = {}): Raster {
    const { estimate } = checkOptions(options, ['estimate', ...RUN_OPTIONS]);
    return runSteps(this.pictureSteps(estimate), options);
  }

  async pictureAsync(options: TreePictureOptions & AsyncRunOptions = {}): Promise<Raster> {
    const { estimate } = checkOptions(options, ['estimate', ...ASYNC_RUN_OPTIONS]);
    return runStepsAsync(this.pictureSteps(estimate), options);
  }

  rateMap(): Raster {
    return withScope((scope) => tallyOf(this.grid, this.coefficients(scope)).rateMap);
  }

  support(): Int32Array {
    return withScope((scope) =>
      supportOf(this.grid, this.coefficients(scope), this.settings.least),
    );
  }

  private pictureSteps(estimate = this.settings.estimate): Steps<Raster> {
    checkChoice('estimate', estimate, ESTIMATES);
    const { grid, settings, count } = this;
    return stepsWithScope((scope) =>
      pictureSteps(scope, grid, this.coefficients(scope, count), settings.spreads, estimate),
    );
  }

  private coefficients(scope: Scope, count = this.count): Coefficients {
    return {
      slots: scope.copy('i32', this.read.slots.subarray(0, count)),
      values: scope.copy('f64', this.read.values.subarray(0, count)),
    };
  }

  /**
   * Lends out a chooser that knows all the choices and readings so far. It is only cached: one that
   * was evicted is made again, and goes through them in the order in which they came. A spent
   * sensor gives its memory back, and has none to lend.
   */
  private withChooser<Result>(use: (chooser?: Ints) => Result): Result {
    if (this.spent) return use();
    return withScope((scope) => {
      const cached = scope.resident(
        [this],
        (owner) => ({
          owner,
          chooser: bindChooser(owner, this.grid, this.settings),
          chosen: 0,
          read: 0,
        }),
        // One that was evicted and is wanted again may be among many that take turns.
        { costly: true, lasting: this.chosenCount > 0 },
      );
      const { slots, values, turns } = this.read;
      const chooseUpTo = (turn: number): void => {
        for (; cached.chosen < turn; cached.chosen++) chooseAtom(cached.chooser, 0);
      };
      for (; cached.read < this.count; cached.read++) {
        chooseUpTo(turns[cached.read]);
        observeAtom(cached.chooser, slots[cached.read], values[cached.read]);
      }
      chooseUpTo(this.chosenCount);
      const result = use(cached.chooser);
      cached.chosen = this.chosenCount;
      if (this.spent) cached.owner.close();
      return result;
    });
  }

  /** Whether a mask can be handed out. It chooses another atom, that promises `bar`, if need be. */
  private hasMask(chooser: Ints | undefined, bar: number): boolean {
    if (this.handedOut < this.shots * this.chosenCount) return true;
    if (!chooser || this.spent) return false;
    const slot = chooseAtom(chooser, bar);
    if (slot < 0) {
      this.spent = bar === this.settings.least && this.count === this.chosenCount;
      return false;
    }
    this.chosen[this.chosenCount++] = slot;
    this.promise = lastPromise(chooser);
    this.spent = this.chosenCount === this.settings.budget;
    return true;
  }

  /** The slot of the atom behind a mask that was handed out. */
  private slotOf(id: number): number {
    return this.chosen[id >> (this.shots - 1)];
  }

  private request(id: number): MaskRequest {
    const slot = this.slotOf(id);
    const patch = Math.floor(slot / this.grid.nodes);
    return { id, patch, node: slot % this.grid.nodes, box: this.grid.box(patch) };
  }

  private checkId(id: number): number {
    const length = this.handedOut;
    if (Number.isInteger(id) && id >= 0 && id < length) return id;
    const received = `${checkInteger('id', id)}, which is out of turn`;
    throw new ArgumentRangeError('id', `one of the ${length} masks handed out so far`, received);
  }
}

/**
 * A sensor that walks down a tree of masks, in each patch of a scene, as far as the readings promise.
 *
 * @example
 * const sensor = createTreeSensor(dictionary, { width: 256, height: 256, rate: 0.07 });
 * for (let request; (request = sensor.next()); )
 *   sensor.record(request.id, await show(sensor.mask(request.id), request.box));
 * const image = sensor.picture();
 */
export function createTreeSensor(tree: SensingTree, options: TreeSensorOptions = {}): TreeSensor {
  checkOptions(options, [...SENSING_OPTIONS, 'width', 'height']);
  const basis = basisOf(tree);
  const { width = basis.width, height = basis.height } = options;
  return new Sensor(new PatchGrid(basis, { width, height }), options);
}

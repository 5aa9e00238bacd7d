// The tracker of Braun's dissertation (2016), equations 5.6 to 5.16: differences between frames,
// the weight |correlation|, and particles that are born and die one by one.
import type { Box } from '../../core/types.js';
import { withScope } from '../../wasm/scope.js';
import { areaOf, boxAround } from '../boxes.js';
import type { Observer } from '../observer.js';
import { Sums } from '../templates/cells.js';
import { standardScores } from './evidence.js';
import type { Settings } from './motion.js';
import { ALIVE, FIELDS, Particles, SCALE, VX, VY, X, Y } from './particles.js';
import type { Belief } from './target.js';

/** Standard deviations of the process noise: in pixels, in pixels a frame, and in log scale. */
const [PLACE_NOISE, VELOCITY_NOISE, SCALE_NOISE] = [5, 1, 0.05].map(Math.sqrt);

const [BIRTH, DEATH] = [0.2, 0.05];

/** γ, the weight of a dead particle, in standard deviations of the correlation's noise. */
const DEAD_WEIGHT = 3;

export class BraunTarget<Input> implements Belief {
  readonly particles: Particles;
  box: Box;
  velocity = { x: 0, y: 0 };
  presence: number;

  /** With a first box, no particle ever dies. */
  constructor(
    private readonly observer: Observer<Input>,
    private readonly settings: Settings,
    private previous: Float64Array | undefined,
    private readonly first: Box | undefined,
  ) {
    const { template, picture } = settings;
    this.box =
      first ?? boxAround(picture.width / 2, picture.height / 2, template.width, template.height);
    this.particles = new Particles(settings.particles, this.box);
    this.presence = first ? 1 : 0;
    const { values } = this.particles;
    for (let at = 0; at < values.length; at += FIELDS) values[at + ALIVE] = this.presence;
  }

  private predict(): void {
    const { normal, random, picture, template } = this.settings;
    const { values } = this.particles;
    const usual = Math.log(areaOf(template)) / 2;
    const [least, greatest] = [template.minScale, template.maxScale].map(
      (s) => usual + Math.log(s),
    );
    for (let at = 0; at < values.length; at += FIELDS) {
      if (values[at + ALIVE]) {
        values[at + X] += values[at + VX] + PLACE_NOISE * normal();
        values[at + Y] += values[at + VY] + PLACE_NOISE * normal();
        values[at + VX] += VELOCITY_NOISE * normal();
        values[at + VY] += VELOCITY_NOISE * normal();
        const scale = values[at + SCALE] + SCALE_NOISE * normal();
        values[at + SCALE] = Math.min(greatest, Math.max(least, scale));
        values[at + ALIVE] = Number(this.first !== undefined || random.uniform() > DEATH);
      } else {
        values[at + X] = picture.width * random.uniform();
        values[at + Y] = picture.height * random.uniform();
        values[at + VX] = VELOCITY_NOISE * normal();
        values[at + VY] = VELOCITY_NOISE * normal();
        values[at + SCALE] = least + (greatest - least) * random.uniform();
        values[at + ALIVE] = Number(random.uniform() < BIRTH);
      }
    }
  }

  step(input: Input): void {
    const { particles, previous, observer } = this;
    const { template, random } = this.settings;
    withScope((scope) => {
      const y = observer.convert(scope, input);
      this.previous = y.read();
      if (!previous) return;
      this.predict();
      const { plane, noise } = observer.observe(scope, y, previous);
      const sums = new Sums(scope, plane);
      particles.placeBoxes(1);
      const weights = new Float32Array(particles.count).fill(1e-9);
      for (const pose of template.poses) {
        const scores = standardScores(this.settings, sums, pose, particles.boxes, noise);
        for (let i = 0; i < scores.length; i++)
          weights[i] = Math.max(weights[i], Math.abs(scores[i]));
      }
      let [living, total] = [0, 0];
      for (let i = 0; i < weights.length; i++) {
        if (particles.values[FIELDS * i + ALIVE]) living += weights[i];
        else weights[i] = DEAD_WEIGHT;
        total += weights[i];
      }
      this.presence = living / total;
      const bound = scope.copy('f32', weights);
      Object.assign(this, particles.estimate(bound));
      particles.resample(bound, random);
    });
  }
}

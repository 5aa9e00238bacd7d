// Everything that a tracker believes: the background, and the targets in front of it.
import type { Box } from '../../core/types.js';
import { withScope, type Scope } from '../../wasm/scope.js';
import { Background } from '../background.js';
import { areaOf, coverage, intersection } from '../boxes.js';
import { findMatches, scalesFor, type Match } from '../matching/search.js';
import type { Observation, Observer } from '../observer.js';
import { cellAreaOf, windowOf, type Grid, type Plane } from '../templates/cells.js';
import { faintestLength } from './evidence.js';
import type { Settings } from './motion.js';
import { Target } from './target.js';

/** A match with this score is followed, to see whether it lasts. Noise seldom reaches it. */
const BIRTH_SCORE = 4.5;

/** A match is new if targets cover less of it than the first; two targets are one past the second. */
const [NEW_COVERAGE, SAME_COVERAGE] = [0.3, 0.6];

/** A new target with this share of a neighbour's score, and covered so far by it, is its edge. */
const [EDGE_SCORE, EDGE_COVERAGE] = [0.6, 0.05];

/** With this share, it need only lie in the neighbour's margin, and may be old. */
const FRINGE_SCORE = 0.25;

/** Targets whose velocities differ by this share of a side are not the same. */
const PASSING_SPEED = 0.04;

/** With a target held, one frame in so many is searched. With none, each tries that share of the scales first. */
const SEARCH_PERIOD = 3;

export class Scene<Input> {
  targets: Target[];
  private background: Background | undefined;
  private readonly scales: number[];
  private frames = 0;
  /** Where given targets hid the background, if the first frame has to serve as that. */
  private readonly hidden = new Map<Target, Box>();

  constructor(
    private readonly observer: Observer<Input>,
    private readonly settings: Settings,
    earlier: Float64Array[],
    boxes: Box[],
    private readonly mostTargets: number,
  ) {
    if (earlier.length > 0) this.background = new Background(earlier);
    this.targets = boxes.map((box) => new Target(settings, box, true));
    if (!this.background) for (const target of this.targets) this.hidden.set(target, target.box);
    this.scales = scalesFor(settings.template, settings.picture);
  }

  step(input: Input): void {
    withScope((scope) => {
      const y = this.observer.convert(scope, input);
      for (const target of this.targets) target.predict(scope);
      const { background } = this;
      if (!background) {
        this.background = new Background([y.read()]);
        return;
      }
      const known = this.targets.length > 0 ? this.observer.blank(scope) : undefined;
      if (known) for (const target of this.targets) target.paint(scope, known);
      const observation = this.observer.observe(scope, y, background.values, known);
      this.ignoreHidden(observation.plane);
      const unpainted = this.targets.filter((target) => !target.hasLook);
      for (const target of this.targets) withScope((inner) => target.update(inner, observation));
      this.prune();
      const held = this.targets.length;
      if (held < this.mostTargets && this.searchIsDue(scope, observation))
        this.search(scope, observation);
      this.frames++;
      // What has just been found, or seen for the first time, is still in the residual.
      if (this.targets.length === held && !unpainted.some((target) => target.hasLook))
        background.learn(scope, observation);
    });
  }

  /** A target leaves its negative where it stood. Until it is clear of that, it could be taken for it. */
  private ignoreHidden({ width, height, data }: Plane): void {
    for (const [target, first] of this.hidden) {
      if (
        !this.targets.includes(target) ||
        coverage(windowOf(this.settings.template, target.box), first) === 0
      ) {
        this.hidden.delete(target);
        continue;
      }
      const box = intersection(first, { x: 0, y: 0, width, height });
      const [left, right] = [box.x, box.x + box.width].map(Math.round);
      for (let y = Math.round(box.y); y < Math.round(box.y + box.height); y++)
        data.view().fill(0, y * width + left, y * width + right);
    }
  }

  /** Drops the targets that have gone, and the weaker of two that hold the same thing. */
  private prune(): void {
    const living = this.targets.filter((target) => !target.isGone);
    this.targets = living.filter(
      (target) => !living.some((other) => repeats(this.settings.template, target, other)),
    );
  }

  /** The matches at these scales that are strong enough to follow, the best first. */
  private candidates(scope: Scope, observation: Observation, scales: number[]): Match[] {
    const { template } = this.settings;
    const faintest = faintestLength(template, observation.deviation) / observation.noise;
    return findMatches(scope, observation, template, scales).filter(
      ({ box, score }) =>
        score >= Math.max(BIRTH_SCORE, faintest * Math.sqrt(cellAreaOf(template, box))),
    );
  }

  private searchIsDue(scope: Scope, observation: Observation): boolean {
    const turn = this.frames % SEARCH_PERIOD;
    if (this.targets.length > 0) return turn === 0;
    const some = this.scales.filter(
      (_, i) => (i - this.frames) % Math.min(SEARCH_PERIOD, this.scales.length) === 0,
    );
    return this.candidates(scope, observation, some).length > 0;
  }

  private search(scope: Scope, observation: Observation): void {
    for (const { box } of this.candidates(scope, observation, this.scales)) {
      if (this.targets.length >= this.mostTargets) return;
      if (this.targets.some((target) => coverage(target.box, box) > NEW_COVERAGE)) continue;
      this.targets.push(new Target(this.settings, box, false));
    }
  }
}

/** Whether `target` is only `other` again, or an edge of it. */
function repeats(grid: Grid, target: Target, other: Target): boolean {
  if (other.score <= target.score) return false;
  const touches = coverage(windowOf(grid, other.box), target.box) > EDGE_COVERAGE;
  if (touches && !target.given && target.score < FRINGE_SCORE * other.score) return true;
  const shared = coverage(other.box, target.box);
  if (!target.isEstablished && target.score < EDGE_SCORE * other.score)
    return shared > EDGE_COVERAGE;
  const speed = Math.hypot(
    target.velocity.x - other.velocity.x,
    target.velocity.y - other.velocity.y,
  );
  const passing =
    target.isEstablished &&
    other.isEstablished &&
    speed > PASSING_SPEED * Math.sqrt(areaOf(target.box));
  return shared > SAME_COVERAGE && !passing;
}

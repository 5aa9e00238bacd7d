// The order in which the factors of a graph send, and which of them can do so together.
import type { CheckedFactor, CheckedGraph } from './factor-graph.js';

/** Factors of one shape, of which none reads a belief that another is changing. */
export interface Round {
  factors: CheckedFactor[];
  /** The place of the variable from which each was reached. */
  rootward: number;
}

export interface Schedule {
  /** From the roots down. A factor of one variable is in none, since its message never changes. */
  rounds: Round[];
  loopy: boolean;
}

/** Gathers factors into rounds that give the same messages as sending them one by one would. */
class Rounds {
  /** For each level, the round of each shape. */
  readonly levels: Map<number, Round>[] = [];
  private readonly shapes = new Map<number, number>();
  /** For each variable, the first level after all that read it, or change it, on the way out. */
  private readonly read: Int32Array;
  private readonly changed: Int32Array;

  constructor(private readonly states: Int32Array) {
    [this.read, this.changed] = [0, 1].map(() => new Int32Array(states.length));
  }

  /** A number for the list that is `shape` and then `value`. That of the empty list is 0. */
  private extend(shape: number, value: number): number {
    const key = shape * 2 ** 25 + value;
    let longer = this.shapes.get(key);
    if (longer === undefined) this.shapes.set(key, (longer = this.shapes.size + 1));
    return longer;
  }

  add(factor: CheckedFactor, root: number): void {
    const { read, changed } = this;
    const { variables } = factor;
    // With three or more variables, those that it changes are read as well.
    const wide = variables.length > 2;
    let [level, shape] = [0, 0];
    for (const variable of variables) {
      shape = this.extend(shape, this.states[variable]);
      if (variable === root || wide) level = Math.max(level, changed[variable]);
      if (variable !== root) level = Math.max(level, read[variable]);
    }
    for (const variable of variables) {
      if (variable === root || wide) read[variable] = Math.max(read[variable], level + 1);
      if (variable !== root) changed[variable] = Math.max(changed[variable], level + 1);
    }
    const rootward = variables.indexOf(root);
    shape = this.extend(shape, rootward);
    const rounds = (this.levels[level] ??= new Map());
    const round = rounds.get(shape);
    if (round) round.factors.push(factor);
    else rounds.set(shape, { factors: [factor], rootward });
  }
}

/** Breadth first. */
export function scheduleOf({ states, factors }: CheckedGraph): Schedule {
  const neighbours = Array.from(states, (): number[] => []);
  factors.forEach(({ variables }, index) => {
    if (variables.length > 1) for (const variable of variables) neighbours[variable].push(index);
  });
  const rounds = new Rounds(states);
  const placed = new Uint8Array(factors.length);
  const reached = new Uint8Array(states.length);
  let loopy = false;
  for (let root = 0; root < states.length; root++) {
    const queue = reached[root] ? [] : [root];
    reached[root] = 1;
    for (const variable of queue) {
      for (const index of neighbours[variable]) {
        if (placed[index]) continue;
        placed[index] = 1;
        rounds.add(factors[index], variable);
        for (const next of factors[index].variables) {
          if (!reached[next]) queue.push(next);
          else if (next !== variable) loopy = true;
          reached[next] = 1;
        }
      }
    }
  }
  return { rounds: rounds.levels.flatMap((level) => [...level.values()]), loopy };
}

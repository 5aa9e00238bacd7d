import { Option, type Command } from 'commander';
import { phaseTransitionAsync, planPhaseTransition } from '../../analysis/maps.js';
import { SOLVER_NAMES } from '../../analysis/named-solvers.js';
import type { PhaseTransition, SolverName, TransitionOptions } from '../../analysis/index.js';
import { DEFAULT_COLS, midpoints } from '../../analysis/sweep.js';
import { checkChoice, checkInteger } from '../../core/check.js';
import { LIMITS } from '../../core/limits.js';
import { createPool } from '../../workers/pool.js';
import type { Report } from '../frame/command.js';
import { parseCount, parseNumber, parseNumbers } from '../frame/flags.js';
import { pause } from '../frame/interruption.js';
import type { Task } from '../frame/task.js';

interface Flags extends TransitionOptions {
  solver: string;
  output: string;
  data?: string;
  grid?: number;
  workers?: number;
}

interface SolverMap {
  title: SolverName;
  transition: PhaseTransition;
}

/** A finer grid has more cells than a sweep may have trials. */
const FINEST_GRID = Math.floor(Math.sqrt(LIMITS.trials));

/** A sweep of no more trials than this, with no more unknowns, ends before workers could start. */
const SMALL = { trials: 50, cols: 50 };

export const examples = {
  'Where OMP succeeds': 'sparsight phase-transition --solver omp -o plot.svg',
  'Two solvers on a finer grid, with the numbers':
    'sparsight phase-transition --solver basis-pursuit,em-gamp --grid 20 -o plot.svg --data cells.csv',
};

export function define(command: Command): void {
  command
    .description('Map how often a solver recovers a sparse signal from random readings.')
    .requiredOption('--solver <names>', `${SOLVER_NAMES.join(', ')}; several with commas`)
    .requiredOption('-o, --output <file>', 'the map, as .svg')
    .option('--data <file>', 'the numbers, as .csv or .json')
    .option('--workers <n>', 'threads; one for each core, up to 8, if left out', parseCount)
    .optionsGroup('Trials:')
    .option('--cols <n>', 'the length of the signal; 200 if left out', parseCount)
    .option('--grid <n>', 'steps along each axis; 10 if left out', parseCount)
    .option('--deltas <list>', 'readings for each unknown, such as 0.1,0.3,0.5', parseNumbers)
    .option('--rhos <list>', 'non-zeros for each reading', parseNumbers)
    .option('--trials <n>', 'random problems in each cell; 10 if left out', parseCount)
    .option('--entries <kind>', "the matrix's entries; gaussian if left out")
    .addOption(new Option('--values <kind>', 'the non-zeros').choices(['gaussian', 'signs']))
    .option('--noise <std>', 'on each reading', parseNumber)
    .option('--tolerance <error>', 'the worst error of a success; 0.001 if left out', parseNumber)
    .option('--seed <n>', 'chooses the problems', parseNumber);
}

function asCsv(maps: SolverMap[]): string {
  const rows = maps.flatMap(({ title, transition }) =>
    transition.cells.map((cell) => ({ solver: title, ...cell })),
  );
  return `${[Object.keys(rows[0]), ...rows.map(Object.values)].join('\n')}\n`;
}

function describeBoundary({ title, transition }: SolverMap): string[] {
  const line = (cells: string[]): string => cells.map((cell) => cell.padStart(15)).join('');
  return [
    `Half the trials of ${title} succeed at:`,
    line(['delta', 'rho', 'Donoho-Tanner']),
    ...transition.boundary.map(({ delta, rho, donohoTanner }) =>
      line([delta, rho, donohoTanner].map((value) => value?.toFixed(3) ?? 'off the grid')),
    ),
  ];
}

function isSmall(solvers: SolverName[], options: TransitionOptions): boolean {
  const { cols = DEFAULT_COLS } = options;
  if (cols > SMALL.cols) return false;
  return solvers.length * planPhaseTransition(solvers[0], options).trials.length <= SMALL.trials;
}

export async function run(_: string[], flags: Flags, task: Task): Promise<Report> {
  const { solver, output: plotPath, data: dataPath, grid, workers, ...given } = flags;
  const solvers = [...new Set(solver.split(','))].map((name) =>
    checkChoice('solver', name.trim(), SOLVER_NAMES),
  );
  const output = await task.files.outputFile(plotPath, ['.svg']);
  const data =
    dataPath === undefined ? undefined : await task.files.outputFile(dataPath, ['.csv', '.json']);
  const axis = grid ? midpoints(checkInteger('grid', grid, { max: FINEST_GRID })) : undefined;
  const options = { deltas: axis, rhos: axis, ...given };

  const pool =
    workers === undefined && isSmall(solvers, options) ? undefined : createPool({ size: workers });
  const mapOf = pool?.phaseTransition ?? phaseTransitionAsync;
  async function sweep(): Promise<SolverMap[]> {
    const maps: SolverMap[] = [];
    for (const title of solvers) {
      const onProgress = await task.progress(title);
      maps.push({
        title,
        transition: await mapOf(title, { ...options, onProgress }),
      });
    }
    return maps;
  }
  // The plot's code is large, and loads while the workers start.
  const plotting = pause().then(() => import('../plots/phase-transition.js'));
  const [maps, { phaseTransitionMaps }] = await Promise.all([sweep(), plotting]).finally(() =>
    pool?.close(),
  );

  const results = maps.map(({ title, transition }) => ({ solver: title, ...transition }));
  await data?.write(data.extension === '.csv' ? asCsv(maps) : `${JSON.stringify(results)}\n`);
  await output.write(phaseTransitionMaps(maps));
  const written = `Wrote ${output.path}${data ? ` and ${data.path}` : ''}.`;
  return {
    summary: [written, ...maps.flatMap(describeBoundary)],
    facts: { output: output.path, data: data?.path, results },
  };
}

// Parses the command line, runs one command, and prints its report or its failure.
import { Command, CommanderError } from 'commander';
import manifest from '../../../package.json' with { type: 'json' };
import type { CommandModule, Report } from './command.js';
import { explain, Interruption } from './failure.js';
import { Task } from './task.js';

export type CommandTable = Record<string, [summary: string, load: () => Promise<CommandModule>]>;

const EXAMPLES = {
  'Sense a picture with one reading for every ten pixels':
    'sparsight simulate photo.png --rate 0.1 --seed 1 -o capture.npz',
  'Get it back': 'sparsight reconstruct capture.npz -o picture.png',
  "See a command's flags": 'sparsight reconstruct --help',
};

function examplesText(examples: Record<string, string>): string {
  const entries = Object.entries(examples).map(([purpose, line]) => `  # ${purpose}\n  ${line}`);
  return `\nExamples:\n${entries.join('\n\n')}`;
}

/** JSON has no infinity, which is the PSNR of a perfect picture, so that becomes a string. */
function printJson(value: object): void {
  const spelled = (_: string, item: unknown): unknown =>
    typeof item === 'number' && !Number.isFinite(item) ? String(item) : item;
  console.log(JSON.stringify(value, spelled));
}

function printReport({ summary, facts }: Report, warnings: string[], json: boolean): void {
  if (json) printJson({ ...facts, warnings });
  else console.log(summary);
}

/** Runs the command that `args` names, and gives the exit status. */
export async function runProgram(commands: CommandTable, args: string[]): Promise<number> {
  const json = args.includes('--json');
  const task = new Task();
  const program = new Command('sparsight')
    .description('Compressive imaging: single-pixel readings in, a picture out.')
    .version(manifest.version)
    .option('--json', 'print the result, or the error, as one line of JSON')
    .addHelpText('after', examplesText(EXAMPLES))
    .configureHelp({ showGlobalOptions: true })
    .configureOutput({ outputError: () => undefined })
    .exitOverride();
  const chosen = args.find((word) => word !== 'help' && !word.startsWith('-'));

  try {
    for (const [name, [summary, load]] of Object.entries(commands)) {
      const command = program.command(name).summary(summary);
      if (name !== chosen) continue;
      const module = await load();
      module.define(command);
      command.addHelpText('after', examplesText(module.examples)).action(async () => {
        const report = await task.run(() => module.run(command.args, command.opts(), task));
        printReport(report, task.warnings, json);
      });
    }
    await program.parseAsync(args, { from: 'user' });
    return 0;
  } catch (error) {
    if (error instanceof CommanderError && /^commander\.(help|version)/.test(error.code)) {
      return error.exitCode;
    }
    const options = program.commands.flatMap((command) => command.options);
    const failure = explain(error, options, task.names);
    console.error(`error: ${failure.message}`);
    if (json) printJson({ error: failure });
    return error instanceof Interruption ? error.status : 1;
  }
}

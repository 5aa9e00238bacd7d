// Parses the command line, runs one command, and prints its report or its failure.
import { Command, CommanderError } from 'commander';
import manifest from '../../../package.json' with { type: 'json' };
import type { CommandModule } from './command.js';
import { explain } from './failure.js';
import { print, printError, printJson, printLines, STDERR, STDOUT } from './print.js';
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

/** Runs the command that `args` names, and gives the exit status. */
export async function runProgram(commands: CommandTable, args: string[]): Promise<number> {
  const task = new Task();
  const program = new Command('sparsight')
    .description('Compressive imaging: single-pixel readings in, a picture out.')
    .version(manifest.version)
    .option('--json', 'print the result, or the error, as one line of JSON')
    .addHelpText('after', examplesText(EXAMPLES))
    .configureHelp({ showGlobalOptions: true })
    .configureOutput({
      writeOut: (text) => print(STDOUT, text),
      writeErr: (text) => print(STDERR, text),
      outputError: () => undefined,
    })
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
        if (program.opts().json) printJson({ ...report.facts, warnings: task.warnings });
        else printLines(report.summary.filter((line) => typeof line === 'string'));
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
    printError(`error: ${failure.message}`);
    if (program.opts().json) printJson({ error: failure });
    return 1;
  }
}

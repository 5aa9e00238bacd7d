// One run of a command: its files, progress and warnings.
import type { SingleBar } from 'cli-progress';
import { Files } from './files.js';
import { print, printError, STDERR, terminalAt } from './print.js';

export class Task {
  private bar: SingleBar | undefined;

  /** Every file is read and written through this, so that no output can replace an input. */
  readonly files = new Files();
  /** What errors should call an argument of the library, such as `{ readings: 'run4.csv' }`. */
  readonly names: Record<string, string> = {};
  readonly warnings: string[] = [];

  /** Runs `work`, and clears its last bar. */
  run<Result>(work: () => Promise<Result>): Promise<Result> {
    return work().finally(() => this.bar?.stop());
  }

  warn(message: string): void {
    this.warnings.push(message);
    if (this.bar?.isActive) print(STDERR, '\r\x1b[K');
    printError(`warning: ${message}`);
  }

  /** Starts a bar, on a terminal only, in place of the last. The result suits `onProgress`. */
  async progress(label: string): Promise<(progress: { fraction: number }) => void> {
    if (!terminalAt(STDERR)) return () => undefined;
    const { SingleBar } = await import('cli-progress');
    this.bar?.stop();
    const bar = (this.bar = new SingleBar({
      format: '{label} [{bar}] {percentage}%  {duration_formatted}',
      barsize: 30,
      clearOnComplete: true,
      // Otherwise it turns the terminal's wrapping off, and takes signals to turn it on again.
      linewrap: true,
      gracefulExit: false,
    }));
    bar.start(1, 0, { label });
    return ({ fraction }) => {
      bar.update(fraction);
    };
  }

  /** Passes `total` items on, with a bar that counts them. */
  async *counting<Item>(
    label: string,
    items: Iterable<Item> | AsyncIterable<Item>,
    total: number,
  ): AsyncGenerator<Item> {
    const onProgress = await this.progress(label);
    let done = 0;
    for await (const item of items) {
      yield item;
      onProgress({ fraction: ++done / total });
    }
  }
}

// One run of a command: its files, progress, warnings and interruption.
import type { SingleBar } from 'cli-progress';
import { Interruption } from './failure.js';
import { Files } from './files.js';

/** With the exit status that a shell expects for each. */
const SIGNALS: Record<string, number> = { SIGHUP: 129, SIGINT: 130, SIGTERM: 143 };

export class Task {
  private readonly controller = new AbortController();
  private bar: SingleBar | undefined;

  /** Aborted by Ctrl-C. Pass it to the library's asynchronous functions. */
  readonly signal = this.controller.signal;
  /** Every file is read and written through this, so that no output can replace an input. */
  readonly files = new Files(() => this.pause());
  /** What errors should call an argument of the library, such as `{ readings: 'run4.csv' }`. */
  readonly names: Record<string, string> = {};
  readonly warnings: string[] = [];

  /** Runs `work` with Ctrl-C turned into an abort. */
  async run<Result>(work: () => Promise<Result>): Promise<Result> {
    const interrupt = (signal: string): void => {
      this.controller.abort(new Interruption(SIGNALS[signal]));
    };
    for (const signal of Object.keys(SIGNALS)) process.on(signal, interrupt);
    try {
      return await work();
    } finally {
      this.bar?.stop();
      for (const signal of Object.keys(SIGNALS)) process.off(signal, interrupt);
    }
  }

  /** Lets Ctrl-C through, in a loop of the command's own. */
  async pause(): Promise<void> {
    await new Promise((resolve) => setImmediate(resolve));
    this.signal.throwIfAborted();
  }

  warn(message: string): void {
    this.warnings.push(message);
    const clearBar = this.bar?.isActive ? '\r\x1b[K' : '';
    console.error(`${clearBar}warning: ${message}`);
  }

  /** Starts a bar, on a terminal only, in place of the last. The result suits `onProgress`. */
  async progress(label: string): Promise<(progress: { fraction: number }) => void> {
    if (!process.stderr.isTTY) return () => undefined;
    const { default: bars } = await import('cli-progress');
    this.bar?.stop();
    const bar = (this.bar = new bars.SingleBar({
      format: '{label} [{bar}] {percentage}%  {duration_formatted}',
      barsize: 30,
      clearOnComplete: true,
      linewrap: true,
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

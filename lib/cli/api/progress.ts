import { SingleBar } from 'cli-progress';
import { oneLine, printNotice } from '@/lib/cli/output';
import { formatCount } from './table';

export interface Progress {
  update: (done: number, detail?: string) => void;
  /** Prints a line, and draws the bar anew below it. */
  say: (text: string) => void;
  stop: () => void;
}

/** A bar on a terminal. In a log it is a line every few seconds. */
export function startProgress(total: number): Progress {
  const bar = new SingleBar({
    stream: process.stderr,
    format: '{bar} {value}/{total}  {detail}',
    formatValue: (value) => formatCount(value),
    barsize: 24,
    barCompleteChar: '█',
    barIncompleteChar: '░',
    // Cuts a long line, where the default would change a setting of the terminal that Ctrl-C leaves changed.
    linewrap: true,
    noTTYOutput: true,
    notTTYSchedule: 5000,
  });
  bar.start(total, 0, { detail: '' });
  return {
    update: (done, detail = '') => bar.update(done, { detail: oneLine(detail) }),
    say(text) {
      const done = Math.round(bar.getProgress() * total);
      bar.stop();
      printNotice(oneLine(text));
      bar.start(total, done, { detail: '' });
    },
    stop: () => bar.stop(),
  };
}

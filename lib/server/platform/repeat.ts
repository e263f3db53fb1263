import { setTimeout as sleep } from 'node:timers/promises';
import type { Log } from './log';

export interface Repeating {
  /** Resolves once the run that is under way has ended. */
  stop: () => Promise<void>;
}

/** Runs `task` now and again `everyMs` after each end. A failure is logged, and the next run tries again. */
export function repeat(
  name: string,
  everyMs: number,
  log: Log,
  task: (stopping: AbortSignal) => Promise<void>,
): Repeating {
  const stopping = new AbortController();
  const { signal } = stopping;
  const loop = (async () => {
    while (!signal.aborted) {
      await task(signal).catch((err: unknown) => log.error({ err, task: name }, 'A background task failed'));
      await sleep(everyMs, undefined, { signal }).catch(() => undefined);
    }
  })();
  return {
    stop() {
      stopping.abort();
      return loop;
    },
  };
}

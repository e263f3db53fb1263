import { setTimeout as sleep } from 'node:timers/promises';

/** Longer than the ladder's first rung, so that a delivery whose first attempt failed can still arrive. */
export const PATIENCE_MS = 90_000;

/** Waits until nothing `remains`. Gives up when that number has not fallen for too long. */
export async function untilNone(what: string, remains: () => number | Promise<number>): Promise<void> {
  let least = Infinity;
  let deadline = Infinity;
  for (let left = await remains(); left > 0; left = await remains()) {
    if (left < least) [least, deadline] = [left, performance.now() + PATIENCE_MS];
    if (performance.now() > deadline) {
      throw new Error(`No progress for ${PATIENCE_MS / 1000} s, waiting for ${what} (${left} left).`);
    }
    await sleep(100);
  }
}

export function until(what: string, holds: () => boolean | Promise<boolean>): Promise<void> {
  return untilNone(what, async () => ((await holds()) ? 0 : 1));
}

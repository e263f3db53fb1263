import { setTimeout as sleep } from 'node:timers/promises';
import { Refusal } from '@/lib/domain/refusal';

const PATIENCE_MS = 60_000;
const RETRY_MS = 1000;

/** Repeats a read while Reprise restarts, so that a deploy does not end a long wait. */
export async function patiently<T>(read: () => Promise<T>, say: (text: string) => void): Promise<T> {
  const deadline = performance.now() + PATIENCE_MS;
  for (let tries = 1; ; tries++) {
    try {
      return await read();
    } catch (error) {
      const isFinal = error instanceof Refusal && error.code !== 'unavailable';
      if (isFinal || performance.now() > deadline) throw error;
      if (tries === 1) say(`warning: ${(error as Error).message} Trying again for a minute.`);
      await sleep(RETRY_MS);
    }
  }
}

import { setImmediate } from 'node:timers/promises';

let ending: Promise<void> | null = null;

/**
 * Resolves once this turn of the event loop has read every socket that was ready, for all its callers together. They
 * then run the same code one after another with no system call between them, which is kinder to the processor's caches.
 * An idle process waits for nothing.
 */
export function endOfTurn(): Promise<void> {
  return (ending ??= setImmediate().then(() => {
    ending = null;
  }));
}

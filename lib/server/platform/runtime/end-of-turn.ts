import { setImmediate } from 'node:timers/promises';

/** So that a stream of new connections cannot put off the work for ever. */
const MOST_ROUNDS = 64;

let ending: Promise<void> | null = null;
let mayHaveMore = false;

/**
 * Call it for each new connection. Node accepts only one each time round its event loop, so with a turn's work between
 * them, a busy process would accept a few dozen a second. The turn goes round again for as long as they keep coming.
 */
export function prolongTurn(): void {
  mayHaveMore = true;
}

async function endTurn(): Promise<void> {
  await setImmediate();
  for (let rounds = 1; mayHaveMore && rounds < MOST_ROUNDS; rounds++) {
    mayHaveMore = false;
    await setImmediate();
  }
  ending = null;
}

/**
 * Resolves once this turn of the event loop has read every socket that was ready, for all its callers together. They
 * then run the same code one after another with no system call between them, which is kinder to the processor's caches.
 * An idle process waits for nothing.
 */
export function endOfTurn(): Promise<void> {
  return (ending ??= endTurn());
}

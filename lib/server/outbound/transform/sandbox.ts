import { LRUCache } from 'lru-cache';
import { Lane, type Task } from './lane';
import { timeLimitMs } from './limits';
import { NO_BYTES } from './protocol';
import type { Sandbox, TransformResult } from './types';

/** The longest that a job may hold up the quick lane. */
const QUICK_MS = 100;
const QUICK_PAYLOAD_BYTES = 256 * 1024;
/** How long after its last slow job an owner stays out of the quick lane. */
const SLOW_FOR_MS = 5000;
/** All checks queue as one owner, which is no endpoint's id. */
const CHECKS = 'syntax checks';

/**
 * Jobs start in the quick lane. One that overruns there is run again, under its full limit, in the slow
 * lane, and its owner's other jobs follow it, so a looping transform does not delay the well-behaved.
 * Running a job twice is safe because it can do no I/O.
 */
export function createSandbox(): Sandbox {
  const slowOwners = new LRUCache<string, true>({ max: 10_000, ttl: SLOW_FOR_MS });
  const isSmall = (task: Task): boolean => task.payload.length <= QUICK_PAYLOAD_BYTES;
  let closed: Error | undefined;

  const slow = new Lane((task, { result, ms }) => {
    if (ms > QUICK_MS && isSmall(task)) slowOwners.set(task.owner, true);
    task.resolve(result);
  });

  const quick: Lane = new Lane((task, { result }) => {
    if (result.ok || result.failure !== 'timeout') return task.resolve(result);
    slowOwners.set(task.owner, true);
    for (const moved of [task, ...quick.withdraw(task.owner)]) enqueue(moved);
  });

  function enqueue(task: Task): void {
    if (closed) task.reject(closed);
    else if (isSmall(task) && !slowOwners.has(task.owner)) quick.add(task);
    else slow.add({ ...task, limitMs: timeLimitMs(task.payload.length) });
  }

  function submit(
    owner: string,
    code: string,
    payload: Buffer,
    event: string | null,
  ): Promise<TransformResult> {
    return new Promise((resolve, reject) => {
      enqueue({ owner, code, payload, event, limitMs: QUICK_MS, resolve, reject });
    });
  }

  return {
    run: ({ owner, code, payload, event }) => submit(owner, code, payload, JSON.stringify(event)),

    async check(code) {
      const result = await submit(CHECKS, code, NO_BYTES, null);
      return result.ok ? null : result.message;
    },

    async close() {
      closed ??= new Error('The transform sandbox is closed.');
      await Promise.all([quick.close(closed), slow.close(closed)]);
    },
  };
}

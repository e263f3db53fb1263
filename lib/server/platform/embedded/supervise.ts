import { setTimeout as sleep } from 'node:timers/promises';
import { join, type Membership } from './membership';
import { findPostmaster, stopPostmaster } from './postmaster';
import type { Settings } from './settings';

const CHECK_EVERY_MS = 1000;

/** Joins the server and keeps it running until the returned function is called. */
export async function supervise(
  cluster: string,
  url: string,
  settings: Settings,
): Promise<() => Promise<void>> {
  let current: Promise<Membership | undefined>;
  let released = false;

  function watch(membership: Membership): Membership {
    void membership.lost.then(() => {
      if (!released) current = rejoin();
    });
    return membership;
  }

  async function rejoin(): Promise<Membership | undefined> {
    let reported = false;
    while (!released) {
      try {
        return watch(await join(cluster, url, settings));
      } catch (error) {
        if (!reported) process.emitWarning(`${(error as Error).message}\nReprise keeps trying.`);
        reported = true;
        await sleep(CHECK_EVERY_MS);
      }
    }
    return undefined;
  }

  current = Promise.resolve(watch(await join(cluster, url, settings)));

  // After a SIGTERM the server refuses new sessions, yet would wait for ours for ever.
  const check = setInterval(() => {
    if (findPostmaster(cluster)?.stopping) void stopPostmaster(cluster);
  }, CHECK_EVERY_MS);

  return async () => {
    released = true;
    const membership = await current;
    clearInterval(check);
    await membership?.leave();
  };
}

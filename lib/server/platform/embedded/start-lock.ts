import { mkdir, rm, stat, utimes } from 'node:fs/promises';
import { setTimeout as sleep } from 'node:timers/promises';

const ABANDONED_AFTER_MS = 5000;

async function acquire(path: string): Promise<void> {
  for (;;) {
    try {
      await mkdir(path);
      return;
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== 'EEXIST') throw error;
    }
    const held = await stat(path).catch(() => undefined);
    if (held && Math.abs(Date.now() - held.mtimeMs) > ABANDONED_AFTER_MS) {
      await rm(path, { recursive: true, force: true });
    } else await sleep(25);
  }
}

/**
 * Lets one process at a time create or start the server. The lock is a folder that its holder keeps touching.
 * (proper-lockfile works alike, but installs signal handlers that can end the process before it has drained.)
 */
export async function withStartLock<T>(cluster: string, work: () => Promise<T>): Promise<T> {
  const path = `${cluster}.starting`;
  await acquire(path);
  const heartbeat = setInterval(() => {
    utimes(path, new Date(), new Date()).catch(() => undefined);
  }, ABANDONED_AFTER_MS / 10);
  try {
    return await work();
  } finally {
    clearInterval(heartbeat);
    await rm(path, { recursive: true, force: true });
  }
}

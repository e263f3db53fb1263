import { once } from 'node:events';
import { join } from 'node:path';
import { Worker } from 'node:worker_threads';
import type { Address, Handler } from '@/lib/server/http/server';
import type { Config } from '@/lib/server/platform/config';
import { packageRoot } from '@/lib/server/platform/package-root';
import { forwardTo } from './forward';

export interface OfficeSettings {
  config: Config;
  /** The database that the process has already opened. */
  databaseUrl: string;
  withJobs: boolean;
}

/**
 * Starts the thread for the API, the console and the background jobs, so that no page, export or job holds up an
 * event. Next also patches the timers and hooks every promise of the thread that it runs on.
 */
export async function startOffice(
  workerData: OfficeSettings,
): Promise<{ handle: Handler; stop: () => Promise<void> }> {
  const thread = new Worker(join(packageRoot, 'dist/office-thread.js'), {
    workerData,
    resourceLimits: { maxYoungGenerationSizeMb: 12 },
  });
  // From here on nothing listens for the thread's errors, so one ends the process as it would on any thread.
  const [address] = (await once(thread, 'message')) as [Address];
  return {
    handle: forwardTo(address),
    async stop() {
      thread.postMessage('stop');
      await once(thread, 'message');
      await thread.terminate();
    },
  };
}

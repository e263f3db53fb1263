import { setTimeout as sleep } from 'node:timers/promises';
import { oneLine, type OutputOptions, printNotice, printResult } from '@/lib/cli/output';
import type { Client } from '@/lib/client';
import type { Run } from '@/lib/contracts/runs';
import { patiently } from './patiently';
import { startProgress } from './progress';
import { describeRun, describeWait, listCounts } from './run-text';

export interface FollowOptions extends OutputOptions {
  follow?: boolean;
}

const POLL_MS = 300;

/** Whether it will get further with no person's help. One held endpoint does not end the wait for the others. */
function isMoving({ status, endpoints }: Run): boolean {
  if (status !== 'canary') return status === 'running';
  return endpoints.some((share) => share.status === 'canary' && share.canary_awaits !== 'confirmation');
}

function failureOf({ id, status, pause_reason, counts }: Run): string | null {
  if (status === 'paused') return `${id} is paused: ${pause_reason ?? ''}`;
  if (status === 'cancelled') return `${id} was cancelled.`;
  if (status !== 'completed') return `${id} waits for a person to confirm its canary.`;
  if (counts.exhausted + counts.rejected === 0) return null;
  return `${id} completed, but not everything was recovered: ${listCounts(counts, ['exhausted', 'rejected'])}.`;
}

async function untilStill(api: Client, first: Run): Promise<Run> {
  printNotice(`Following ${first.id}. Ctrl-C ends only the wait; to stop it: reprise run pause ${first.id}`);
  const progress = startProgress(first.counts.selected);
  const said = new Set<string>();
  let run = first;
  try {
    for (;;) {
      progress.update(run.counts.selected - run.remaining, `${run.status}: ${listCounts(run.counts)}`);
      if (!isMoving(run)) return run;
      for (const endpoint of run.endpoints) {
        const wait = describeWait(run, endpoint);
        if (wait && !said.has(wait)) progress.say(wait);
        if (wait) said.add(wait);
      }
      await sleep(POLL_MS);
      run = await patiently(() => api.getRun({ id: first.id }), progress.say);
    }
  } finally {
    progress.stop();
  }
}

/** Prints a run, at once or when it has come to rest. A wait that ends in anything but success fails. */
export async function printRun(api: Client, first: Run, options: FollowOptions): Promise<void> {
  const run = options.follow && isMoving(first) ? await untilStill(api, first) : first;
  printResult(options, run, describeRun(run));
  if (!options.follow) return;
  if (run.counts.quarantined > 0)
    printNotice(`warning: ${listCounts(run.counts, ['quarantined'])}, awaiting their owner's decision.`);
  const failure = failureOf(run);
  if (failure) throw new Error(oneLine(failure));
}

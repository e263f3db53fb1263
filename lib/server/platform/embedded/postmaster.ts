import { readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';

export interface Postmaster {
  pid: number;
  stopping: boolean;
}

function attempt<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch {
    return undefined;
  }
}

/** A process id alone proves little: it may be a zombie's, or another program's since a reboot. */
function isServing(pid: number, cluster: string): boolean {
  if (process.platform !== 'linux') return attempt(() => process.kill(pid, 0)) ?? false;
  const status = attempt(() => readFileSync(`/proc/${pid}/stat`, 'utf8')) ?? '';
  if (!/^\d+ \(.*(postgres|postmaster).*\) [^ZX]/.test(status)) return false;
  // Another cluster's process works in another folder. Where that cannot be seen, assume that it is ours.
  return attempt(() => statSync(`/proc/${pid}/cwd`).ino === statSync(cluster).ino) ?? true;
}

/** The cluster's main process, if it is alive. */
export function findPostmaster(cluster: string): Postmaster | undefined {
  const lines = attempt(() => readFileSync(join(cluster, 'postmaster.pid'), 'utf8'))?.split('\n') ?? [];
  const pid = Number(lines[0]);
  if (!(pid > 0 && isServing(pid, cluster))) return undefined;
  return { pid, stopping: lines[7]?.trim() === 'stopping' };
}

/** A "fast" shutdown: it ends the sessions, writes a checkpoint and exits. */
export async function stopPostmaster(cluster: string): Promise<void> {
  const postmaster = findPostmaster(cluster);
  if (!postmaster) return;
  attempt(() => process.kill(postmaster.pid, 'SIGINT'));
  while (isServing(postmaster.pid, cluster)) await sleep(10);
}

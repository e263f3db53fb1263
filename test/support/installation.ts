import { type ChildProcess, execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { onTestFinished } from 'vitest';
import { createClient } from '@/lib/client';
import { ROLES } from '@/lib/domain/access/roles';
import { packageRoot } from '@/lib/server/platform/runtime/package-root';
import { createEmptyDatabase } from './database';
import { freePort } from './free-port';
import { BRIEFLY_BUSY, SHORT_LIVED } from './short-lived';

const BIN = join(packageRoot, 'dist/reprise.js');

export const ALL_ROLES = ROLES.flatMap((role) => ['--role', role]);

export async function stopProcess(child: ChildProcess, signal: NodeJS.Signals) {
  if (child.exitCode !== null || child.signalCode !== null) return;
  child.kill(signal);
  await once(child, 'exit');
}

/** The built `reprise` command on a scratch directory, with its embedded PostgreSQL or a server's database. */
export async function createInstallation({ embedded }: { embedded: boolean }) {
  const dataDir = await mkdtemp(join(tmpdir(), 'reprise-test-'));
  const database = embedded ? null : await createEmptyDatabase();
  const PORT = String(await freePort());
  const env = {
    PATH: process.env.PATH,
    PORT,
    REPRISE_DATA_DIR: dataDir,
    DATABASE_URL: database?.url,
  } as Record<string, string | undefined>;
  const children: ChildProcess[] = [];
  const logs: string[] = [];
  onTestFinished(async () => {
    await Promise.all(children.map((child) => stopProcess(child, 'SIGTERM')));
    await database?.drop();
    await rm(dataDir, { recursive: true, force: true });
  });

  function cli(args: string[], options: { input?: string; env?: Record<string, string> } = {}) {
    return new Promise<{ code: number; stdout: string; stderr: string }>((resolve) => {
      const child = execFile(
        process.execPath,
        [...SHORT_LIVED, BIN, ...args],
        { env: { ...env, ...options.env } as NodeJS.ProcessEnv },
        (error, stdout, stderr) => resolve({ code: Number(error?.code ?? 0), stdout, stderr }),
      );
      child.stdin!.end(options.input);
    });
  }

  /** Resolves with the process and the first thing that it prints. */
  async function start(command: 'serve' | 'worker', ...args: string[]) {
    const child = spawn(process.execPath, [...BRIEFLY_BUSY, BIN, command, '--json', ...args], {
      env: env as NodeJS.ProcessEnv,
    });
    children.push(child);
    child.stderr.on('data', (chunk: Buffer) => logs.push(chunk.toString()));
    const exited = once(child, 'exit').then(() =>
      Promise.reject(new Error(`reprise ${command} ended: ${logs.join('')}`)),
    );
    exited.catch(() => undefined);
    const [line] = await Promise.race([once(createInterface(child.stdout), 'line'), exited]);
    return { child, printed: JSON.parse(line) };
  }

  /** Adds a member with every role, and gives a client with a key of theirs. */
  async function addOwner() {
    await cli(['member', 'add', 'owner@example.com', ...ALL_ROLES]);
    const { token } = JSON.parse(
      (await cli(['key', 'create', '--member', 'owner@example.com', '--json', ...ALL_ROLES])).stdout,
    );
    return { ...createClient({ url: `http://127.0.0.1:${PORT}`, token }), token: token as string };
  }

  return { dataDir, env, logs, cli, start, addOwner };
}

import { type ChildProcess, execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { openSync } from 'node:fs';
import { chmod, mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { Cable } from '@/bench/wire/cable';
import { freePort } from '@/test/support/free-port';
import { BRIEFLY_BUSY, SHORT_LIVED } from '@/test/support/short-lived';
import { type Client, createClient } from '@/lib/client';
import type { Role } from '@/lib/domain/access/roles';
import { packageRoot } from '@/lib/server/platform/runtime/package-root';
import { createDisk, type Disk } from './disk';
import { Postgres } from './postgres';

const BIN = join(packageRoot, 'dist/reprise.js');
const ANSWER_MS = 30_000;
const COMMANDS = [['serve', '--no-worker'], ['worker'], ['worker'], ['worker']];
export const PROCESS_COUNT = COMMANDS.length;

/** One `serve` and three workers, as built, on a PostgreSQL and a disk of their own. Process 0 is `serve`. */
export class Cluster {
  /** Processes that ended without being told to. */
  readonly crashes: string[] = [];
  readonly url: string;
  private readonly processes: ChildProcess[] = [];
  private readonly env: NodeJS.ProcessEnv;

  private constructor(
    readonly directory: string,
    readonly disk: Disk,
    /** The primary. */
    public postgres: Postgres,
    readonly cable: Cable,
    port: number,
  ) {
    this.url = `http://127.0.0.1:${port}`;
    this.env = {
      NODE_ENV: 'production',
      PORT: String(port),
      DATABASE_URL: cable.url,
      REPRISE_DATA_DIR: join(directory, 'keys'),
    };
  }

  static async start(): Promise<Cluster> {
    const directory = await mkdtemp(join(tmpdir(), 'reprise-chaos-'));
    // Under root PostgreSQL runs as another user, and a replica must reach its primary's socket.
    await chmod(directory, 0o711);
    const disk = await createDisk(join(directory, 'disk'));
    const postgres = await Postgres.create(join(directory, 'disk/postgres'), {
      shared_buffers: '128MB',
      max_wal_size: '256MB',
      wal_keep_size: '64MB',
    });
    const cluster = new Cluster(directory, disk, postgres, await Cable.lay(postgres.url()), await freePort());
    await Promise.all(COMMANDS.map((_, index) => cluster.launch(index)));
    return cluster;
  }

  /** Resolves once the process says that it is up. */
  async launch(index: number): Promise<void> {
    const args = ['--import', join(import.meta.dirname, 'skewed-clock.mjs'), BIN, ...(COMMANDS[index] ?? [])];
    const log = openSync(join(this.directory, `process-${index}.log`), 'a');
    const child = spawn(process.execPath, [...BRIEFLY_BUSY, ...args], {
      env: this.env,
      stdio: ['ignore', 'pipe', log, 'ipc'],
    });
    this.processes[index] = child;
    child.on('exit', (code, signal) => {
      if (code !== 0 && signal !== 'SIGKILL')
        this.crashes.push(`process ${index} ended with ${code ?? signal ?? ''}`);
    });
    await Promise.race([child.stdout && once(child.stdout, 'data'), once(child, 'exit')]);
    if (child.exitCode !== null) throw new Error(`Process ${index} did not start. Its log says why.`);
  }

  signal(index: number, signal: NodeJS.Signals): void {
    this.processes[index]?.kill(signal);
  }

  /** As a deploy does. */
  async stopGently(index: number): Promise<void> {
    const child = this.processes[index];
    if (child?.kill('SIGTERM')) await once(child, 'exit');
  }

  /** Throws unless the process's clock has moved, so that this fault cannot pass by doing nothing. */
  async skewClock(index: number, milliseconds: number): Promise<void> {
    const child = this.processes[index];
    if (!child?.connected) return;
    child.send(milliseconds);
    const [itsTime] = (await once(child, 'message', { signal: AbortSignal.timeout(ANSWER_MS) })) as [number];
    if (Math.abs(itsTime - milliseconds - Date.now()) > ANSWER_MS)
      throw new Error(`The clock of process ${index} did not move.`);
  }

  async hostCommand(...args: string[]): Promise<string> {
    return (await promisify(execFile)(process.execPath, [...SHORT_LIVED, BIN, ...args], { env: this.env }))
      .stdout;
  }

  async addMember(email: string, roles: Role[]): Promise<Client> {
    const flags = roles.flatMap((role) => ['--role', role]);
    await this.hostCommand('member', 'add', email, ...flags);
    const token = (await this.hostCommand('key', 'create', '--member', email, ...flags)).trim();
    return createClient({ url: this.url, token });
  }

  /** The logs are kept after a failure. */
  async stop({ keepLogs }: { keepLogs: boolean }): Promise<void> {
    const running = this.processes.filter(
      ({ exitCode, signalCode }) => exitCode === null && signalCode === null,
    );
    for (const child of running) child.kill('SIGKILL');
    await Promise.all(running.map((child) => once(child, 'exit')));
    await this.cable.close();
    await this.postgres.stop();
    this.disk.remove();
    await rm(keepLogs ? join(this.directory, 'disk') : this.directory, { recursive: true, force: true });
  }
}

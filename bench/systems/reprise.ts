import { execFile } from 'node:child_process';
import { join } from 'node:path';
import { promisify } from 'node:util';
import pg from 'pg';
import { type Client, createClient } from '@/lib/client';
import type { Role } from '@/lib/domain/access/roles';
import { packageRoot } from '@/lib/server/platform/runtime/package-root';
import { freePort } from '@/test/support/free-port';
import { LOOPBACK } from '../wire/loopback';
import type { Stage } from './stage';
import { serverEnv, type System, untilHealthy, urlOf, type Wiring } from './system';

/** A running Reprise with nothing connected yet. */
export interface Server extends Omit<System, keyof Wiring> {
  pid: number;
  /** From its launch until it could take events. */
  startedInMs: number;
  /** For measuring what the API does not show. */
  databaseUrl(): Promise<string>;
  query<Row extends object>(statement: string): Promise<Row[]>;
  /** Acts as a member who is admin and commander. */
  api: Client;
  /** That member's key. */
  token: string;
  /** A scratch directory that goes with this Reprise. */
  directory: string;
  /** Runs `reprise` on its host with that member's key, and gives what it printed. */
  command(...args: string[]): Promise<string>;
  /** Starts `reprise worker` beside it, and gives its process id. */
  startWorker(name: string): Promise<number>;
  /** Adds a member, and returns the token of a key of theirs. */
  addMember(email: string, roles: Role[]): Promise<string>;
}

/** `reprise serve` as shipped. Its only settings say where it lives, and let it reach the receiver. */
export async function startReprise(
  stage: Stage,
  profileDir?: string,
  settings: Record<string, string> = {},
  checkout = packageRoot,
): Promise<Server> {
  const program = join(checkout, 'dist/reprise.js');
  const port = await freePort();
  const env = serverEnv(port, {
    REPRISE_DATA_DIR: stage.dataDir,
    REPRISE_ALLOWED_NETWORKS: `${LOOPBACK}/32`,
    REPRISE_INTERNAL_TENANTS: '*',
    ...settings,
  });
  const profiling = profileDir ? ['--cpu-prof', `--cpu-prof-dir=${profileDir}`] : [];
  const launchedAt = performance.now();
  const pid = await stage.launch('Reprise', process.execPath, [...profiling, program, 'serve'], env);
  await untilHealthy('Reprise', port);
  const startedInMs = performance.now() - launchedAt;
  // The console is loaded, as it is wherever someone has opened it.
  await (await fetch(`${urlOf(port)}/login`)).text();

  async function run(args: string[], REPRISE_TOKEN?: string): Promise<string> {
    const options = { env: { ...env, REPRISE_TOKEN }, maxBuffer: Infinity };
    return (await promisify(execFile)(process.execPath, [program, ...args], options)).stdout;
  }

  async function addMember(email: string, roles: Role[]): Promise<string> {
    const flags = roles.flatMap((role) => ['--role', role]);
    await run(['member', 'add', email, ...flags]);
    return (await run(['key', 'create', '--member', email, ...flags])).trim();
  }

  // Each opening keeps a connection until the stage is over.
  let opening: ReturnType<Stage['openPostgres']> | undefined;
  const databaseUrl = async (): Promise<string> => (await (opening ??= stage.openPostgres())).url;
  const token = await addMember('operator@example.com', ['admin', 'commander']);
  const api = createClient({ url: urlOf(port), token });
  return {
    port,
    pid,
    startedInMs,
    databaseUrl,
    async query<Row extends object>(statement: string) {
      const client = new pg.Client({ connectionString: await databaseUrl() });
      try {
        await client.connect();
        return (await client.query<Row>(statement)).rows;
      } finally {
        await client.end();
      }
    },
    receiver: stage.receiver,
    processes: { Node: pid, PostgreSQL: stage.postgresPid() },
    pending: async () => (await api.countDeliveries({})).pending,
    api,
    token,
    directory: stage.directory,
    startWorker: (name) => stage.launch(name, process.execPath, [program, 'worker'], env),
    command: (...args) => run(args, token),
    addMember,
  };
}

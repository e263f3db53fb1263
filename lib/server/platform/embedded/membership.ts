import { setTimeout as sleep } from 'node:timers/promises';
import pg from 'pg';
import { findPostmaster, stopPostmaster } from './postmaster';
import type { Settings } from './settings';
import { startUnlessRunning, type Launch } from './start';

/*
 * Every process that uses the server holds one shared advisory lock, which ends with its connection however
 * the process dies. Whoever can take that lock exclusively is the last, and stops the server while holding
 * it; a process that arrives just then waits, loses its connection and starts the server again.
 */
const MEMBERS = "hashtext('reprise.members')";

const PATIENCE_MS = 60_000;
const CANNOT_CONNECT_NOW = '57P03';
const NOBODY_LISTENS = ['ENOENT', 'ECONNREFUSED'];
const PASSING = /pre-existing shared memory block|lock file .* already exists|received \w+ shutdown request/;

export interface Membership {
  /** Resolves when the connection ends, whatever the reason. */
  lost: Promise<void>;
  leave(): Promise<void>;
}

async function connect(cluster: string, url: string): Promise<Membership> {
  const client = new pg.Client({ connectionString: url, application_name: 'reprise-embedded' });
  const lost = new Promise<void>((resolve) => client.on('error', () => resolve()).on('end', resolve));
  try {
    await client.connect();
    await client.query(`SELECT pg_advisory_lock_shared(${MEMBERS})`);
    // A shutdown can end the last member's session, and so free the lock, just before it ends this one.
    if (findPostmaster(cluster)?.stopping) throw new Error('The server is shutting down.');
  } catch (error) {
    await client.end();
    throw error;
  }

  async function isLast(): Promise<boolean> {
    await client.query(`SELECT pg_advisory_unlock_shared(${MEMBERS})`);
    const { rows } = await client.query<{ last: boolean }>(`SELECT pg_try_advisory_lock(${MEMBERS}) AS last`);
    return rows[0]?.last === true;
  }

  async function leave(): Promise<void> {
    if (await isLast().catch(() => false)) await stopPostmaster(cluster);
    await client.end();
  }

  return { lost, leave };
}

/** Joins the cluster's server, starting it if need be. */
export async function join(cluster: string, url: string, settings: Settings): Promise<Membership> {
  let deadline = Date.now() + PATIENCE_MS;
  let launch: Launch | undefined;
  for (;;) {
    let failure: NodeJS.ErrnoException;
    try {
      return await connect(cluster, url);
    } catch (error) {
      failure = error as NodeJS.ErrnoException;
    }
    // Recovery after a crash takes as long as it takes.
    if (failure.code === CANNOT_CONNECT_NOW) deadline = Date.now() + PATIENCE_MS;

    const lastWords = launch?.lastWords;
    const hopeless = failure.code === 'EACCES' || (lastWords !== undefined && !PASSING.test(lastWords));
    if (hopeless || Date.now() > deadline) {
      throw new Error(`The embedded PostgreSQL in ${cluster} did not start: ${lastWords ?? failure.message}`);
    }

    const awaitingLastWords = launch !== undefined && lastWords === undefined;
    if (!awaitingLastWords && NOBODY_LISTENS.includes(failure.code ?? '')) {
      launch = await startUnlessRunning(cluster, settings);
    }
    await sleep(lastWords === undefined ? 25 : 250);
  }
}

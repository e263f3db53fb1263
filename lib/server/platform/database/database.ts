import { PrismaPg } from '@prisma/adapter-pg';
import pg from 'pg';
import { CONNECT_TIMEOUT_MS, Connection } from './connection';
import { sqlState } from './database-errors';
import { Prisma, PrismaClient } from '@/lib/server/platform/generated/client';
import type { Log } from '@/lib/server/platform/runtime/log';

export type Database = PrismaClient;
/** The database, or a transaction on it. */
export type Queries = Prisma.TransactionClient;
export type Sql = Prisma.Sql;

export const { sql, join: joinSql, empty: noSql } = Prisma;

/** A deadlock, and a key that another transaction took between the check and the write. */
const LOST_RACES = ['40P01', '23505'];
const RACE_RETRIES = 3;

/** What every connection that reads rows needs, whatever the server's defaults. */
export const READING_SETTINGS = `SET TIME ZONE 'UTC'; SET DateStyle = ISO; SET jit = off;`;

// An acknowledgement promises a durable commit, whatever the server's default. A process that froze inside a
// transaction, or whose host vanished in the middle of an answer, must not keep its locks.
const SESSION_SETTINGS = `
  ${READING_SETTINGS} SET idle_in_transaction_session_timeout = '15s'; SET tcp_user_timeout = '20s';
  SELECT set_config('synchronous_commit', 'on', false) WHERE current_setting('synchronous_commit') = 'off';`;

// The hot statements are planned once, often while the queue is empty, and must stay right when it is full.
const HOT_SETTINGS = `SET plan_cache_mode = force_generic_plan; SET enable_seqscan = off; SET enable_mergejoin = off;`;

function createPool(config: pg.PoolConfig, settings: string, log: Log): pg.Pool {
  const pool = new pg.Pool({
    Client: Connection,
    connectionTimeoutMillis: CONNECT_TIMEOUT_MS,
    // eslint-disable-next-line @typescript-eslint/no-misused-promises -- the pool waits for it, though its types do not say so
    onConnect: (client) => client.query(settings),
    ...config,
  });
  pool.on('error', (err) => log.warn({ err }, 'An idle database connection was lost'));
  return pool;
}

export interface Connections {
  db: Database;
  /** For the few hand-written statements that every event passes through, so that the console cannot crowd them out. */
  hot: pg.Pool;
  close: () => Promise<void>;
}

export function connect(connectionString: string, log: Log): Connections {
  // Inside a transaction, Prisma sends a row's relations together, which pg allows only in a pipeline.
  const ordinary = createPool({ connectionString, max: 12, pipeline: true }, SESSION_SETTINGS, log);
  const hot = createPool(
    { connectionString, max: 6, query_timeout: 30_000, idleTimeoutMillis: 300_000 },
    SESSION_SETTINGS + HOT_SETTINGS,
    log,
  );
  const db = new PrismaClient({ adapter: new PrismaPg(ordinary, { disposeExternalPool: true }) });
  return {
    db,
    hot,
    async close() {
      await Promise.all([db.$disconnect(), hot.end()]);
    },
  };
}

/** `work` is run again when it loses a race, so it must have no other effects. */
export async function transaction<T>(db: Database, work: (tx: Queries) => Promise<T>): Promise<T> {
  for (let retries = 0; ; retries++) {
    try {
      return await db.$transaction(work, { maxWait: CONNECT_TIMEOUT_MS, timeout: 3_600_000 });
    } catch (error) {
      if (!LOST_RACES.includes(sqlState(error) ?? '') || retries === RACE_RETRIES) throw error;
    }
  }
}

/** Held until the transaction ends. */
export async function lock(tx: Queries, name: string): Promise<void> {
  await tx.$executeRaw`SELECT pg_advisory_xact_lock(hashtextextended(${`reprise:${name}`}, 0))`;
}

/** For a JSON column that may be null. */
export function nullableJson(value: object | null): Prisma.InputJsonValue | typeof Prisma.DbNull {
  return value ?? Prisma.DbNull;
}

/**
 * Ends a subquery so that the planner cannot merge it into the query around it. The subquery then runs as it is
 * written: for a lateral one, a short index lookup for each row. Merged, a range of ids looks like a large part of
 * its table, and the planner reads all of that.
 */
export const FENCE = sql`OFFSET 0`;

/** Whatever is not SQL is left out, so that each can be written `given && sql…`. */
export const allOf = (conditions: (Sql | string | false | undefined)[]): Sql =>
  joinSql([sql`true`, ...conditions.filter((condition) => typeof condition === 'object')], ' AND ');

/** As one text, a million ids cost far less to send than as an array. PostgreSQL reads a UUID without its dashes too. */
export function uuidArray(ids: readonly string[]): Sql {
  return sql`${`{${ids.join(',')}}`}::uuid[]`;
}

/** The way back: an aggregate that gives ids as one text, for `splitIds`. Prisma takes far longer over rows. */
export function joinedIds(column: Sql, where = sql`true`): Sql {
  return sql`string_agg(${column}::text, ',') FILTER (WHERE ${where})`;
}

export const splitIds = (joined: string | null | undefined): string[] => joined?.split(',') ?? [];

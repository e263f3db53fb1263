import type pg from 'pg';
import { checkServer } from './migrations/check-server';
import { connectOrCreate } from './migrations/connect';
import { readMigrations, type Migration } from './migrations/read-migrations';

/** The lock and the table are Prisma Migrate's own, so that either tool can follow the other. */
const LOCK = 72707369;
const HISTORY_TABLE = `
  CREATE TABLE IF NOT EXISTS _prisma_migrations (
    id varchar(36) PRIMARY KEY,
    checksum varchar(64) NOT NULL,
    finished_at timestamptz,
    migration_name varchar(255) NOT NULL,
    logs text,
    rolled_back_at timestamptz,
    started_at timestamptz NOT NULL DEFAULT now(),
    applied_steps_count integer NOT NULL DEFAULT 0
  )`;

async function pendingOf(client: pg.Client, migrations: Migration[]): Promise<Migration[]> {
  const { rows: applied } = await client.query<{ name: string; checksum: string }>(
    `SELECT migration_name AS name, checksum FROM _prisma_migrations
      WHERE finished_at IS NOT NULL AND rolled_back_at IS NULL ORDER BY migration_name`,
  );
  for (const { name, checksum } of applied) {
    const known = migrations.find((migration) => migration.name === name);
    if (!known) {
      throw new Error(
        `The database has the migration ${name}, which this version does not know. It belongs to a newer Reprise, or to another program. Upgrade Reprise, or use another database.`,
      );
    }
    if (known.checksum !== checksum) {
      throw new Error(
        `The migration ${name} was edited after it was applied to this database. Restore the file, and put the change in a new migration.`,
      );
    }
  }
  return migrations.filter((migration) => !applied.some(({ name }) => name === migration.name));
}

async function apply(client: pg.Client, { name, sql, checksum }: Migration): Promise<void> {
  try {
    await client.query('BEGIN');
    await client.query(sql);
    await client.query(
      `INSERT INTO _prisma_migrations (id, checksum, migration_name, finished_at, applied_steps_count)
       VALUES (gen_random_uuid(), $1, $2, clock_timestamp(), 1)`,
      [checksum, name],
    );
    await client.query('COMMIT');
  } catch (cause) {
    throw new Error(`The migration ${name} failed and was undone: ${(cause as Error).message}`, { cause });
  }
}

/** Brings the database up to date, creating it if need be. Any number of processes may call this at once. */
export async function migrate(databaseUrl: string, directory?: string): Promise<void> {
  await applyMigrations(databaseUrl, await readMigrations(directory));
}

export async function applyMigrations(databaseUrl: string, migrations: Migration[]): Promise<void> {
  const client = await connectOrCreate(databaseUrl);
  try {
    await checkServer(client);
    await client.query('SET statement_timeout = 0; SET lock_timeout = 0');
    await client.query('SELECT pg_advisory_lock($1)', [LOCK]);
    await client.query(HISTORY_TABLE);
    for (const migration of await pendingOf(client, migrations)) await apply(client, migration);
  } finally {
    // This also rolls back a failed migration and frees the lock.
    await client.end();
  }
}

import { randomUUID } from 'node:crypto';
import pg from 'pg';
import { inject } from 'vitest';

export interface TestDatabase {
  url: string;
  drop(): Promise<void>;
}

/** The URL of a database on this run's PostgreSQL, whether or not it exists. */
export function databaseUrl(name: string): string {
  const url = new URL(inject('templateUrl'));
  url.pathname = name;
  return url.href;
}

/** Runs SQL on a connection of its own, and returns the rows. */
export async function queryOnce(url: string, sql: string): Promise<any[]> {
  const client = new pg.Client({ connectionString: url });
  await client.connect();
  try {
    return (await client.query(sql)).rows;
  } finally {
    await client.end();
  }
}

async function createDatabase(options: string): Promise<TestDatabase> {
  const name = `test_${randomUUID().replaceAll('-', '')}`;
  await queryOnce(databaseUrl('postgres'), `CREATE DATABASE ${name} ${options}`);
  return {
    url: databaseUrl(name),
    async drop() {
      await queryOnce(databaseUrl('postgres'), `DROP DATABASE IF EXISTS ${name} WITH (FORCE)`);
    },
  };
}

/** A database of the test's own, with every migration applied. */
export function createTestDatabase(): Promise<TestDatabase> {
  return createDatabase(`TEMPLATE ${new URL(inject('templateUrl')).pathname.slice(1)} STRATEGY FILE_COPY`);
}

export function createEmptyDatabase(encoding = 'UTF8'): Promise<TestDatabase> {
  return createDatabase(`TEMPLATE template0 ENCODING '${encoding}'`);
}

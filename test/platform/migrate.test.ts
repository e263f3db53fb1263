import { randomUUID } from 'node:crypto';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { inspect } from 'node:util';
import pg from 'pg';
import { expect, onTestFinished, test } from 'vitest';
import { migrate } from '@/lib/server/platform/migrate';
import { checkServer } from '@/lib/server/platform/migrations/check-server';
import { createEmptyDatabase, databaseUrl, queryOnce } from '@/test/support/database';

const FIRST = { '001_first': 'CREATE TABLE notes (n int);\nINSERT INTO notes VALUES (1);\n' };
const BOTH = { '002_second': 'INSERT INTO notes VALUES (2);', ...FIRST };

function migrations(files: Record<string, string>) {
  const directory = mkdtempSync(join(tmpdir(), 'reprise-migrations-'));
  onTestFinished(() => rmSync(directory, { recursive: true }));
  for (const [name, sql] of Object.entries(files)) {
    mkdirSync(join(directory, name));
    writeFileSync(join(directory, name, 'migration.sql'), sql);
  }
  return directory;
}

async function emptyDatabase(encoding?: string) {
  const database = await createEmptyDatabase(encoding);
  onTestFinished(() => database.drop());
  return database.url;
}

const notes = async (url: string) =>
  (await queryOnce(url, 'SELECT n FROM notes ORDER BY n')).map(({ n }) => n);

test('processes that start at once create the database and apply each migration once', async () => {
  const url = databaseUrl(`Missing-${randomUUID()}`);
  const directory = migrations(BOTH);
  await Promise.all([1, 2, 3, 4].map(() => migrate(url, directory)));
  expect(await notes(url)).toEqual([1, 2]);
});

test('an upgrade applies only what is new, and a downgrade is refused', async () => {
  const url = await emptyDatabase();
  await migrate(url, migrations(FIRST));
  await migrate(url, migrations(BOTH));
  await expect(migrate(url, migrations(FIRST))).rejects.toThrow(/002_second.*newer Reprise/);
  expect(await notes(url)).toEqual([1, 2]);
});

test('an edited migration is refused, but other line endings are no edit', async () => {
  const url = await emptyDatabase();
  await migrate(url, migrations(FIRST));
  await migrate(url, migrations({ '001_first': FIRST['001_first'].replaceAll('\n', '\r\n') }));
  await expect(migrate(url, migrations({ ...BOTH, '001_first': 'SELECT 1' }))).rejects.toThrow(
    '001_first was edited',
  );
  expect(await notes(url)).toEqual([1]);
});

test('a migration that fails changes nothing, and can be run again once repaired', async () => {
  const url = await emptyDatabase();
  const broken = migrations({
    ...FIRST,
    '002_second': 'INSERT INTO notes VALUES (9); SELECT * FROM absent;',
  });
  await expect(migrate(url, broken)).rejects.toThrow(/002_second failed.*"absent" does not exist/);
  await migrate(url, migrations(BOTH));
  expect(await notes(url)).toEqual([1, 2]);
});

test('a database that is not UTF8 is refused', async () => {
  await expect(migrate(await emptyDatabase('LATIN1'))).rejects.toThrow('encoding is LATIN1');
});

test('PostgreSQL 14 is refused', async () => {
  const client = new pg.Client({ connectionString: await emptyDatabase() });
  await client.connect();
  onTestFinished(() => client.end());
  await client.query(`
    CREATE FUNCTION public.current_setting(text) RETURNS text LANGUAGE sql
      RETURN CASE $1 WHEN 'server_version_num' THEN '140012' ELSE 'UTF8' END;
    SET search_path = public, pg_catalog`);
  await expect(checkServer(client)).rejects.toThrow('needs PostgreSQL 15 or later, and this server is 14');
});

test('errors name the cause and never the password', async () => {
  await queryOnce(databaseUrl('postgres'), 'CREATE ROLE limited LOGIN');
  const as = (role: string, database: string) =>
    databaseUrl(database).replace('//reprise@', `//${role}:hunter2@`);
  const causes: [string, RegExp][] = [
    [as('stranger', 'postgres'), /role "stranger" does not exist/],
    [as('limited', 'absent'), /"absent" does not exist and could not be created: permission denied/],
    [
      `postgresql://a:hunter2@localhost/b?host=${migrations({})}`,
      /Could not connect to PostgreSQL at .*ENOENT/,
    ],
    ['postgresql://a:hunter2@localhost:port/b', /must look like/],
    ['a:hunter2@localhost/b', /must look like/],
  ];
  for (const [url, cause] of causes) {
    const printed = inspect(await migrate(url).catch((error: unknown) => error), { depth: null });
    expect(printed).toMatch(cause);
    expect(printed).not.toContain('hunter2');
  }
});

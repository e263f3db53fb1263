import { expect, onTestFinished, test } from 'vitest';
import { createTestDatabase, queryOnce } from '@/test/support/database';
import { schemaDrift } from './schema-drift';

async function migratedDatabase() {
  const database = await createTestDatabase();
  onTestFinished(() => database.drop());
  return database.url;
}

test('the migrations make the database that prisma/schema describes', async () => {
  expect(await schemaDrift(await migratedDatabase())).toBe('');
});

test('a stray column and a missing index are seen as drift', async () => {
  const url = await migratedDatabase();
  const [index] = await queryOnce(
    url,
    `SELECT indexrelid::regclass::text AS name, indrelid::regclass::text AS "table" FROM pg_index
      WHERE indrelid IN (SELECT relid FROM pg_stat_user_tables) AND NOT indisunique AND indexprs IS NULL
      ORDER BY 1 LIMIT 1`,
  );
  await queryOnce(url, `DROP INDEX ${index.name}`);
  await queryOnce(url, `ALTER TABLE ${index.table} ADD COLUMN stray int`);

  const drift = await schemaDrift(url);
  expect(drift).toContain('DROP COLUMN "stray"');
  expect(drift).toContain(`CREATE INDEX "${index.name}"`);
});

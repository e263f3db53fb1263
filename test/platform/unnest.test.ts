import fc from 'fast-check';
import pg from 'pg';
import { expect, onTestFinished, test } from 'vitest';
import { arrayParameters, unnestOf } from '@/lib/server/platform/database/unnest';
import { createTestDatabase } from '../support/database';

const COLUMNS = {
  id: 'uuid',
  at: 'timestamptz',
  count: 'int',
  claim: 'bigint',
  flag: 'bool',
  text: 'text',
  bytes: 'bytea',
  status: 'delivery_status',
  rank: 'numeric',
};

const row = fc.record({
  id: fc.option(fc.uuid()),
  at: fc.option(fc.date({ min: new Date(0), max: new Date('9999-12-31'), noInvalidDate: true })),
  count: fc.option(fc.integer()),
  claim: fc.option(fc.maxSafeInteger()),
  flag: fc.option(fc.boolean()),
  text: fc.option(fc.oneof(fc.constantFrom('', 'NULL', '{a,"b\\}'), fc.string({ unit: 'grapheme' }))),
  bytes: fc.option(fc.uint8Array().map((bytes) => Buffer.from(bytes))),
  status: fc.option(fc.constantFrom('pending', 'failed')),
  rank: fc.option(fc.bigInt().map((whole) => `${whole}.5`)),
});

test('PostgreSQL reads back any rows as they were given, whether or not their values repeat', async () => {
  const database = await createTestDatabase();
  const client = new pg.Client(database.url);
  await client.connect();
  onTestFinished(() => client.end().then(() => database.drop()));
  const text = `SELECT id, at, count, claim::float8, flag, text, bytes, status, rank
                FROM ${unnestOf(COLUMNS, 1)} ORDER BY ordinality`;

  await fc.assert(
    fc.asyncProperty(fc.array(fc.tuple(row, fc.integer({ min: 1, max: 3 }))), async (runs) => {
      const given = runs.flatMap(([one, times]) => Array.from({ length: times }, () => one));
      expect((await client.query(text, arrayParameters(COLUMNS, given))).rows).toEqual(given);
    }),
    { seed: 1, numRuns: 100 },
  );
});

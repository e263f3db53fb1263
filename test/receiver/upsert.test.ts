import fc from 'fast-check';
import { expect, test } from 'vitest';
import type { Row, UpsertColumns } from '@/lib/receiver';
import { newFacts, useConsumerDatabase } from './support';

const { consumer, rows } = useConsumerDatabase(`
  CREATE TABLE invoices (id text PRIMARY KEY, amount numeric, version numeric);
  CREATE TABLE texts (id text PRIMARY KEY, version text);
  CREATE SCHEMA "Odd one";
  CREATE TABLE "Odd one"."a""; --" ("order" int, "Line" int, "say ""hi""" text, "At" bigint, UNIQUE ("order", "Line"))`);

const write = (row: Row, table = 'invoices', columns?: UpsertColumns) =>
  consumer({ handle: ({ upsert }) => upsert(table, row, columns) }).deliver();

const amountOf = async (id: string) =>
  (await rows('SELECT amount FROM invoices WHERE id = $1', [id]))[0].amount;

test.each([
  [9, 10],
  ['9007199254740992', 9_007_199_254_740_993n],
  ['1.00000000000000000001', '1.00000000000000000002'],
  ['2027-01-02T03:04:05.000000001Z', '2027-01-02T03:04:05.000000002Z'],
  ['2027-01-02T09:00:00+09:00', '2027-01-02T01:00:00Z'],
  [new Date('2027-01-02T03:04:05.001Z'), '2027-01-02T03:04:05.0011Z'],
])('%s is older than %s, and an equal version is let through', async (older, newer) => {
  const id = String(older);
  expect(await write({ id, amount: 1, version: older })).toBe('applied');
  expect(await write({ id, amount: 2500, version: newer })).toBe('applied');
  expect(await write({ id, amount: 25, version: newer })).toBe('applied');
  expect(await write({ id, amount: 3, version: older })).toBe('stale');
  expect(await amountOf(id)).toBe('25');
});

test('the newest version wins, in whatever order and however many at once', async () => {
  const versions = fc.uniqueArray(fc.bigInt(0n, 10n ** 25n), { minLength: 1, maxLength: 8 });
  await fc.assert(
    fc.asyncProperty(versions, async (all) => {
      const id = newFacts().event_id;
      await Promise.all(all.map((version) => write({ id, amount: version, version })));
      expect(await amountOf(id)).toBe(String(all.reduce((a, b) => (a > b ? a : b))));
    }),
    { seed: 1, numRuns: 20 },
  );
});

test('a text column is compared as a number, and a row with no version gives way', async () => {
  await rows(`INSERT INTO texts VALUES ('a', NULL)`);
  expect(await write({ id: 'a', version: 10 }, 'texts')).toBe('applied');
  expect(await write({ id: 'a', version: 9 }, 'texts')).toBe('stale');
});

test('names stay names, and a key may have several columns', async () => {
  const columns = { key: ['order', 'Line'], version: 'At' };
  for (const At of [1, 2]) {
    expect(await write({ order: 1, Line: 1, 'say "hi"': `'${At}`, At }, 'Odd one.a"; --', columns)).toBe(
      'applied',
    );
  }
  expect(await rows('SELECT * FROM "Odd one"."a""; --"')).toEqual([
    { order: 1, Line: 1, 'say "hi"': "'2", At: '2' },
  ]);
});

test.each([null, undefined, 'v2', NaN, 2 ** 53, new Date(NaN), {}])(
  'the version %s is rejected',
  async (version) => {
    expect(await write({ id: 'unordered', version })).toBe('rejected invalid_version');
  },
);

test("an event with no key is rejected, while a row without the column is the program's error", async () => {
  expect(await write({ id: undefined, version: 1 })).toBe('rejected missing_key');
  const { deliver, errors } = consumer({ handle: ({ upsert }) => upsert('invoices', { id: 'a' }) });
  expect(await deliver()).toBe(500);
  expect(String(errors[0])).toContain('no version column');
});

test('an event is stale only when none of its rows was written', async () => {
  await write({ id: 'ahead', version: 5 });
  const { deliver } = consumer({
    async handle({ upsert }) {
      await upsert('invoices', { id: 'ahead', version: 1 });
      await upsert('invoices', { id: 'behind', version: 1 });
    },
  });
  expect(await deliver()).toBe('applied');
});

test('a large integer reaches the table with every digit, and a body that is not JSON is rejected', async () => {
  const { deliver } = consumer({ handle: ({ upsert, json }) => upsert('invoices', json() as Row) });
  const body = '\uFEFF{"id":"big","version":1,"amount":1,"amount":1152921506151679042}';
  expect(await deliver(newFacts(), body)).toBe('applied');
  expect(await amountOf('big')).toBe('1152921506151679042');
  expect(await deliver(newFacts(), 'id=big')).toBe('rejected invalid_json');
});

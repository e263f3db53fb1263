import fc from 'fast-check';
import { expect, test } from 'vitest';
import { everyItem } from '@/lib/client';
import { toPublicId, toUuid } from '@/lib/domain/ids';
import { SYSTEM } from '@/lib/server/access/actors/actor';
import { attemptPage } from '@/lib/server/insight/deliveries/attempt-page';
import { queryOnce } from '@/test/support/database';
import { mostRowsRead } from '@/test/support/plans';
import { withHistory } from './support';

/** Gives the matching deliveries one more attempt, long after they were received. */
const tryAgain = (where: string, at: Date, status: string) => `
  WITH again AS (
    UPDATE deliveries SET last_attempt_no = last_attempt_no + 1, last_attempt_at = '${at.toISOString()}'
    WHERE last_attempt_no > 0 AND ${where} RETURNING *
  )
  INSERT INTO attempts (delivery_id, attempt_no, endpoint_id, tenant, created_at, duration_ms, url_id, status_code,
                        error_class, body_sha256, code_version)
  SELECT d.id, last_attempt_no, endpoint_id, d.tenant, last_attempt_at, 1, url_id, ${status},
         CASE WHEN ${status}::int IS NULL THEN 'timeout'::error_class END, '', 'seeded'
  FROM again d JOIN endpoints e ON e.id = endpoint_id;`;

const everyNth = (n: number) => `(SELECT seq % ${n} FROM events WHERE id = event_id) = 0`;

test("the pages of an endpoint's attempts hold just those that match, in order", async () => {
  const { reprise, api, ids, ago, seed } = await withHistory();
  await seed(300, ids, [10, 1], ['delivered', 'failed', 'delivered', 'dropped']);
  await queryOnce(
    reprise.env.DATABASE_URL,
    tryAgain(`received_at < '${ago(6).toISOString()}' AND ${everyNth(2)}`, ago(5), 'NULL') +
      tryAgain(`received_at < '${ago(4).toISOString()}' AND ${everyNth(5)}`, ago(3), '404') +
      tryAgain(everyNth(7), ago(0.5), '204'),
  );
  const rows = await reprise.db.$queryRaw<
    { id: string; no: number; endpoint: string; at: Date; code: number; type: string }[]
  >`
    SELECT d.id, attempt_no AS no, d.endpoint_id AS endpoint, created_at AS at, coalesce(status_code, 0) AS code, type
    FROM attempts JOIN deliveries d ON d.id = delivery_id ORDER BY 1, 2`;

  const time = fc.integer({ min: 0, max: 22 }).map((halves) => ago(halves / 2).toISOString());
  const filters = fc.record(
    {
      endpoint_id: fc.constantFrom(...ids),
      order: fc.constantFrom('asc' as const, 'desc' as const),
      limit: fc.integer({ min: 5, max: 40 }),
      accepted: fc.boolean(),
      status_class: fc.constantFrom(0, 2, 4, 5),
      type: fc.constant<string[]>(['order.paid', 'invoice.sent']),
      from: time,
      to: time,
    },
    { requiredKeys: ['endpoint_id', 'order', 'limit'] },
  );
  let found = 0;
  await fc.assert(
    fc.asyncProperty(filters, fc.subarray(['accepted', 'status_class', 'type', 'to']), async (all, left) => {
      const filter = Object.fromEntries(
        Object.entries(all).filter(([key]) => !left.includes(key)),
      ) as typeof all;
      const expected = rows
        .filter(
          ({ endpoint, at, code, type }) =>
            endpoint === toUuid(filter.endpoint_id) &&
            filter.accepted !== (Math.floor(code / 100) !== 2) &&
            (filter.status_class ?? Math.floor(code / 100)) === Math.floor(code / 100) &&
            (filter.type?.includes(type) ?? true) &&
            at >= new Date(filter.from ?? 0) &&
            at < new Date(filter.to ?? ago(0)),
        )
        .map(({ id, no }) => [toPublicId('dlv', id), no]);
      const listed = [];
      for await (const attempt of everyItem((page) => api.listAttempts({ ...page, ...filter })))
        listed.push([attempt.delivery_id, attempt.attempt_no]);
      expect(listed).toEqual(filter.order === 'asc' ? expected : expected.toReversed());
      found += listed.length;
    }),
    { seed: 1, numRuns: 60, endOnFailure: true },
  );
  expect(found).toBeGreaterThan(500);
});

test("a page of attempts reads neither an endpoint's long health nor another's history", async () => {
  const { reprise, ids, ago, seed } = await withHistory();
  const [healthy, failing] = ids;
  await seed(3, [healthy], [31, 30], ['failed']);
  await seed(6000, [healthy], [30, 20], ['delivered']);
  await seed(6000, [failing], [20, 2], ['failed']);
  const { db, keyring } = reprise.services;

  for (const filter of [
    { endpoint_id: healthy },
    { endpoint_id: healthy, accepted: false },
    { endpoint_id: healthy, status_class: 5 },
    { endpoint_id: healthy, from: ago(1) },
    { endpoint_id: failing, to: ago(21) },
    { endpoint_id: failing, accepted: false },
  ]) {
    for (const order of ['asc', 'desc'] as const) {
      const input = { ...filter, endpoint_id: toUuid(filter.endpoint_id), order, limit: 50 };
      const read = await mostRowsRead(db, attemptPage({ actor: SYSTEM, keyring }, input));
      expect.soft(read, JSON.stringify(input)).toBeLessThan(200);
    }
  }
});

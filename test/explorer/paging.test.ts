import fc from 'fast-check';
import { expect, test } from 'vitest';
import { seedHistory } from '@/bench/seed';
import { everyItem } from '@/lib/client';
import { type DeliveryFilter, deliveryFilter } from '@/lib/contracts/filter';
import { toPublicId, toUuid } from '@/lib/domain/ids';
import { SYSTEM } from '@/lib/server/access/actors/actor';
import { scopeFilter } from '@/lib/server/ledger/reading/filter-sql';
import { newestIds } from '@/lib/server/ledger/reading/newest-ids';
import { queryOnce } from '@/test/support/database';
import { rowsRead, stepsOf } from '@/test/support/plans';
import { startTestReprise } from '@/test/support/reprise';
import { approvedSelection, execute } from '@/test/support/scenarios';
import { HOUR } from './support';

const COUNT = 12_000;

test('a page of a large selection, run or entity holds the right deliveries, and reads few others', async () => {
  const reprise = await startTestReprise();
  const api = reprise.owner;
  // Nobody pulls from it, so the run sends nothing of the seeded history.
  const endpoint = await api.createEndpoint({ name: 'billing', transport: 'pull' });
  const { db, keyring } = reprise.services;
  const [url, now] = [reprise.env.DATABASE_URL, Date.now()];
  const ago = (hours: number) => new Date(now - hours * HOUR);
  await seedHistory(url, {
    count: COUNT,
    endpointIds: [endpoint.id],
    from: ago(3),
    to: ago(1),
    statuses: ['failed'],
  });
  // The statistics know of an earlier selection, and not of the one that is listed.
  const select = (filter: DeliveryFilter) => approvedSelection(reprise, { filter, max_count: COUNT });
  await select({ type: ['order.paid'] });
  await queryOnce(
    url,
    'ALTER TABLE selection_items SET (autovacuum_enabled = false); ANALYZE selection_items',
  );
  const selection = await select({});
  const run = await execute(api, selection);
  await api.pauseRun({ id: run.id });
  await queryOnce(
    url,
    `SET session_replication_role = replica;
     UPDATE selection_items SET state = 'accepted', sent_delivery_id = delivery_id
     WHERE selection_id = '${toUuid(selection.id)}' AND position % 3 > 0;
     UPDATE events SET entity_key = 'busy' WHERE seq % 2 = 0;
     ANALYZE events`,
  );
  const rows = await db.$queryRaw<
    { id: string; at: Date; type: string; sent: boolean; entity_key: string }[]
  >`
    SELECT d.id, d.received_at AS at, d.type, sent_delivery_id IS NOT NULL AS sent, entity_key
    FROM deliveries d JOIN events e ON e.id = d.event_id JOIN selection_items ON delivery_id = d.id
    WHERE selection_id = ${toUuid(selection.id)}::uuid ORDER BY d.id DESC`;
  const keys = { selection_id: selection.id, run_id: run.id, entity_key: 'busy' };

  for (const [field, key] of Object.entries(keys)) {
    const filter = scopeFilter({ actor: SYSTEM, keyring }, deliveryFilter.parse({ [field]: key }));
    for (const before of [undefined, rows[COUNT / 2]!.id]) {
      const steps = stepsOf(
        await db.$queryRaw`EXPLAIN (ANALYZE, FORMAT JSON) ${newestIds(filter, 300, before)}`,
      );
      expect.soft(Math.max(...steps.map(rowsRead)), `${field}, before ${before}`).toBeLessThan(1000);
    }
  }

  const time = (min: number, max: number) =>
    fc.integer({ min, max }).map((minutes) => ago(minutes / 60).toISOString());
  const filters = fc.record(
    {
      selection_id: fc.constant(keys.selection_id),
      run_id: fc.constant(keys.run_id),
      entity_key: fc.constant(keys.entity_key),
      type: fc.constant(['order.paid']),
      time_field: fc.constant('last_attempt' as const),
      from: time(120, 180),
      to: time(60, 120),
    },
    { requiredKeys: [] },
  );
  await fc.assert(
    fc.asyncProperty(filters as fc.Arbitrary<DeliveryFilter>, async (filter) => {
      const expected = rows.filter(
        ({ at, type, sent, entity_key }) =>
          (!filter.run_id || sent) &&
          (filter.entity_key ?? entity_key) === entity_key &&
          (filter.type?.includes(type) ?? true) &&
          at >= new Date(filter.from ?? 0) &&
          at < new Date(filter.to ?? now),
      );
      const listed: string[] = [];
      for await (const { id } of everyItem((page) => api.listDeliveryIds({ ...filter, ...page, limit: 700 })))
        listed.push(id);
      expect(listed).toEqual(expected.map(({ id }) => toPublicId('dlv', id)));
    }),
    { seed: 1, numRuns: 20, endOnFailure: true },
  );
});

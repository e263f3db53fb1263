import fc from 'fast-check';
import { expect, test } from 'vitest';
import { seedHistory } from '@/bench/seed';
import { everyItem } from '@/lib/client';
import { type DeliveryFilter, deliveryFilter } from '@/lib/contracts/filter';
import { toPublicId, toUuid } from '@/lib/domain/ids';
import { SYSTEM } from '@/lib/server/access/actors/actor';
import { filterCondition, scopeFilter } from '@/lib/server/ledger/reading/filter-sql';
import { newestIds } from '@/lib/server/ledger/reading/newest-ids';
import { countedRows } from '@/lib/server/ledger/reading/rollups';
import { queryOnce } from '@/test/support/database';
import { mostRowsRead } from '@/test/support/plans';
import { startTestReprise } from '@/test/support/reprise';
import { approvedSelection, execute } from '@/test/support/scenarios';
import { HOUR, withHistory } from './support';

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
      const read = await mostRowsRead(db, newestIds(filter, 300, before));
      expect.soft(read, `${field}, before ${before}`).toBeLessThan(1000);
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

test("a small run is listed and counted without reading a large one, and neither reads another endpoint's backlog", async () => {
  const { reprise, api, ids, ago, seed } = await withHistory({ worker: false });
  const [backlogged] = ids;
  const { id: recovered } = await api.createEndpoint({ name: 'ledger', transport: 'pull' });
  await seed(40, [recovered], [9, 8], ['failed']);
  await seed(6000, [recovered], [7, 4], ['failed']);
  await seed(6000, [backlogged], [3, 1], ['pending']);
  const between = ago(7.5).toISOString();
  const runs: string[] = [];
  for (const filter of [{ to: between }, { from: between }])
    runs.push((await execute(api, await approvedSelection(reprise, { filter }))).id);
  await queryOnce(
    reprise.env.DATABASE_URL,
    `SET session_replication_role = replica;
     UPDATE selection_items SET state = 'exhausted', sent_delivery_id = delivery_id;
     ANALYZE selection_items`,
  );
  const [small, large] = runs;
  expect(await api.countDeliveries({ run_id: small })).toMatchObject({ failed: 40, pending: 0 });

  const { db, keyring } = reprise.services;
  const filters: DeliveryFilter[] = [
    { run_id: small },
    { run_id: small, status: ['failed'] },
    { run_id: small, status: ['pending'] },
    { run_id: large, status: ['pending'] },
  ];
  for (const given of filters) {
    const filter = scopeFilter({ actor: SYSTEM, keyring }, deliveryFilter.parse(given));
    for (const query of [newestIds(filter, 50), countedRows(filterCondition(filter))])
      expect.soft(await mostRowsRead(db, query), JSON.stringify(given)).toBeLessThan(200);
  }
});

test('a page of an old selection, or of a few of the pending, passes over a long and newer backlog', async () => {
  const { reprise, api, ids, seed, count } = await withHistory({ worker: false });
  const [recovered, backlogged, quiet] = ids;
  await seed(6000, [recovered], [30, 20], ['failed']);
  await seed(10, [quiet], [19, 18], ['pending']);
  await seed(12_000, [backlogged], [12, 3], ['pending']);
  const selection = await approvedSelection(reprise);
  const url = reprise.env.DATABASE_URL;
  await queryOnce(url, `UPDATE deliveries SET type = 'rare' WHERE tenant = 'acme'; ANALYZE deliveries`);
  await count();
  expect((await api.listDeliveryIds({ status: ['pending'], type: ['rare'] })).items).toHaveLength(10);

  const { db, keyring } = reprise.services;
  const filters: DeliveryFilter[] = [
    { selection_id: selection.id },
    { status: ['pending'], type: ['rare'] },
    { status: ['pending'], status_code: [503] },
  ];
  for (const given of filters) {
    const filter = scopeFilter({ actor: SYSTEM, keyring }, deliveryFilter.parse(given));
    // It takes some thousands to see that the queue is long.
    expect.soft(await mostRowsRead(db, newestIds(filter, 50)), JSON.stringify(given)).toBeLessThan(6000);
  }
});

import fc from 'fast-check';
import { expect, test } from 'vitest';
import type { DeliveryFilter } from '@/lib/contracts/filter';
import { MASK } from '@/lib/domain/access/redaction';
import { toPublicId, toUuid } from '@/lib/domain/ids';
import { sql } from '@/lib/server/platform/database/database';
import { withHistory } from './support';

const sum = (numbers: number[]) => numbers.reduce((total, one) => total + one, 0);

test('filters and facets agree with the rows, whatever has changed since they were counted', async () => {
  const { reprise, api, ids, ago, seed, count } = await withHistory();
  const { db, jobs } = reprise;
  const source = await api.createSource({ name: 'shop', scheme: 'unsigned' });
  const source_id = toUuid(source.id);
  await seed(1200, ids, [75, 0], ['delivered', 'failed', 'pending', 'delivered', 'dropped']);
  await db.$executeRaw`UPDATE deliveries SET source_id = ${source_id}::uuid WHERE endpoint_id = ${toUuid(ids[0])}::uuid`;
  await count();

  const oneIn = (every: number) => sql`abs(hashtext(id::text || ${every})) % ${every} = 0`;
  const CHANGES = {
    retype: (n: number) => db.$executeRaw`UPDATE deliveries SET type = 'rare' WHERE ${oneIn(n)}`,
    answer: (n: number) => db.$executeRaw`UPDATE deliveries SET last_status_code = 418 WHERE ${oneIn(n)}`,
    purge: (n: number) => db.$executeRaw`DELETE FROM deliveries WHERE ${oneIn(n)}`,
    async mask(n: number) {
      const [through] = await db.delivery.findMany({
        where: { source_id },
        orderBy: { id: 'asc' },
        skip: n,
        take: 1,
      });
      await db.maskedField.deleteMany();
      if (n % 3)
        await db.maskedField.create({ data: { source_id, field: 'type', through_id: through!.event_id } });
    },
    fold: () => jobs.run('fold-delivery-counts'),
    count,
  };

  async function readRows() {
    const mask = await db.maskedField.findFirst();
    return (await db.delivery.findMany({ orderBy: { id: 'desc' } })).map((row) => ({
      ...row,
      id: toPublicId('dlv', row.id),
      endpoint_id: toPublicId('ep', row.endpoint_id),
      source_id: row.source_id && source.id,
      status_code: row.last_status_code,
      type: mask && row.source_id && row.event_id <= mask.through_id ? MASK : row.type,
    }));
  }
  const FIELDS = ['endpoint_id', 'tenant', 'source_id', 'type', 'status_code', 'dropped_reason'] as const;
  const matching = (rows: Awaited<ReturnType<typeof readRows>>, { from, to, ...filter }: DeliveryFilter) =>
    rows.filter(
      (row) =>
        [...FIELDS, 'status' as const].every(
          (field) => (filter[field] as unknown[] | undefined)?.includes(row[field]) ?? true,
        ) &&
        row.received_at >= new Date(from ?? 0) &&
        (!to || row.received_at < new Date(to)),
    );

  const some = <T>(...values: T[]) =>
    fc.subarray(values, { minLength: 1, maxLength: Math.min(2, values.length) });
  const time = (min: number, max: number) =>
    fc.integer({ min, max }).map((minutes) => ago(minutes / 60).toISOString());
  const byFacet = fc.oneof(
    fc.record({ type: some('rare', 'order.paid', MASK) }),
    fc.record({ status_code: some(418, 503, 200) }),
    fc.record({ source_id: some(source.id), type: some('order.paid', MASK) }),
    fc.record({ dropped_reason: some('endpoint_disabled') }),
  );
  const narrowing = fc.record(
    {
      status: fc.oneof(some('delivered', 'failed', 'dropped', 'pending'), some('pending')),
      endpoint_id: some(...ids),
      tenant: some('default'),
      from: time(900, 4600),
      to: time(0, 900),
    },
    { requiredKeys: [] },
  );
  const change = fc.tuple(fc.constantFrom(...Object.values(CHANGES)), fc.integer({ min: 60, max: 250 }));

  await fc.assert(
    fc.asyncProperty(
      fc.array(change, { maxLength: 3 }),
      byFacet,
      narrowing,
      async (changes, facet, narrow) => {
        for (const [make, n] of changes) await make(n);
        const filter = { ...facet, ...narrow } as DeliveryFilter;
        const rows = await readRows();
        const expected = matching(rows, filter).map(({ id }) => id);

        const first = await api.listDeliveries({ ...filter, limit: 7 });
        const rest =
          first.next_cursor &&
          (await api.listDeliveries({ ...filter, limit: 93, cursor: first.next_cursor }));
        expect([...first.items, ...(rest ? rest.items : [])].map(({ id }) => id)).toEqual(
          expected.slice(0, 100),
        );
        expect(sum(Object.values(await api.countDeliveries(filter)).map(Number))).toBe(expected.length);

        const facets = await api.getDeliveryFacets(filter);
        for (const field of FIELDS) {
          const counts: Record<string, number> = {};
          for (const { [field]: value } of matching(rows, { ...filter, [field]: undefined }))
            if (value !== null) counts[value] = (counts[value] ?? 0) + 1;
          const { values, sample } = facets.find((one) => one.field === field)!;
          expect(Object.fromEntries(values.map(({ value, count }) => [value, count])), field).toEqual(counts);
          expect(sample).toBeNull();
        }
      },
    ),
    { seed: 19, numRuns: 40, endOnFailure: true },
  );
});

test('a long history is charted from its counts, which go when it does', async () => {
  const { reprise, api, ids, seed, count } = await withHistory();
  await seed(62_000, ids, [40, 0], ['delivered']);
  await count();
  await seed(50, ids, [30, 29], ['failed']);

  const { bucket_seconds, counts, buckets } = await api.getDeliveryHistogram({ type: ['order.paid'] });
  expect(bucket_seconds).toBe(3600);
  expect(counts).toEqual({ pending: 0, delivered: 12_400, failed: 10, dropped: 0 });
  expect(sum(buckets.map(({ delivered }) => delivered))).toBe(12_400);
  expect(await reprise.db.facetCount.count()).toBeGreaterThan(39 * 3 * 5);

  await reprise.db.$executeRaw`DELETE FROM deliveries`;
  reprise.clock.advance(400 * 86_400_000);
  await reprise.jobs.run('fold-delivery-counts');
  await reprise.jobs.run('purge-empty-counts');
  await count();
  expect(await reprise.db.facetCount.count()).toBe(0);
});

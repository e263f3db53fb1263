import { expect, test } from 'vitest';
import { seedHistory } from '@/bench/seed';
import { WHY, withEndpoint } from '@/test/support/scenarios';

test("the benchmark's seeded history reads as the pipeline's would", async () => {
  const { reprise, api, endpoint } = await withEndpoint();
  await api.pauseEndpoint({ id: endpoint.id });
  const to = new Date();
  const from = new Date(to.getTime() - 3 * 86_400_000);
  await seedHistory(reprise.env.DATABASE_URL, {
    count: 400,
    endpointIds: [endpoint.id],
    from,
    to,
    statuses: ['delivered', 'failed', 'dropped', 'pending'],
    sequenced: true,
  });

  expect(await api.countDeliveries({})).toEqual({ pending: 100, delivered: 100, failed: 100, dropped: 100 });
  expect(await api.createSelection({ ...WHY, filter: {}, max_count: 400 })).toMatchObject({
    count: 200,
    ordering: 'sequence',
  });
});

import { expect, test } from 'vitest';
import { newEventId, toUuid } from '@/lib/domain/ids';
import { startTestReprise, type TestReprise } from '../support/reprise';
import { githubEvent, STRIPE_LIMITED, stripeEvent } from './providers';
import { findingsOf, minutesAgo, untilEnded, withHistory } from './support';

const GITHUB_LIMITED = { status: 429, headers: { 'retry-after': '1' } };

async function withGaps(reprise: TestReprise, scheme: 'github' | 'stripe') {
  const scene = await withHistory(scheme, { reprise });
  const { provider, source } = scene;
  const make = scheme === 'github' ? githubEvent : stripeEvent;
  provider.sent = Array.from({ length: 10_000 }, (_, n) => make(minutesAgo(100 - n / 200), n));
  // The oldest, the newest, and every place on a page.
  const isLost = (n: number) => n === 9999 || (n % 73 === 0 && n < 73 * 136);
  const arrived = provider.sent.filter((_, n) => !isLost(n));
  await Promise.all(arrived.slice(0, 20).map((sent) => scene.deliver(sent)));
  const seeded = arrived.slice(20);
  await reprise.db.$executeRaw`
    INSERT INTO events (id, received_at, source_id, key_scope, payload_size, signature_result, tenant, type, event_key,
                        provider_delivery_id, retention_class, payload_sha256)
    SELECT id, now(), source, source, 0, 'valid', 'default', 'seeded', key, key, 'standard', sha256('')
    FROM unnest(${seeded.map(({ at }) => newEventId(at))}::uuid[], ${seeded.map(({ id }) => id)}::text[]) AS seed(id, key),
         CAST(${toUuid(source.id)} AS uuid) AS source`;
  provider.interrupt = () =>
    [10, 60, 150].includes(provider.requests.length) &&
    (scheme === 'github' ? GITHUB_LIMITED : STRIPE_LIMITED);
  return { ...scene, lost: provider.sent.filter((_, n) => isLost(n)).map(({ id }) => id) };
}

test('137 missing of 10,000 are found through 429s and a restart, and imported once', async () => {
  const reprise = await startTestReprise();
  const api = reprise.owner;
  const scenes = [await withGaps(reprise, 'github'), await withGaps(reprise, 'stripe')];
  const started = await Promise.all(scenes.map(({ start }) => start()));
  await expect.poll(() => scenes[0]!.provider.requests.length).toBeGreaterThan(25);
  await reprise.restart();
  expect(await reprise.db.comparison.count({ where: { status: 'comparing' } })).toBe(2);

  await Promise.all(
    scenes.map(async ({ provider, source, lost }, index) => {
      const comparison = await untilEnded(api, started[index]!);
      expect(comparison).toMatchObject({ status: 'compared', listed: 10_000, counts: { missing: 137 } });
      expect((await findingsOf(api, comparison)).map(({ id }) => id).sort()).toEqual(lost.toSorted());
      // 100 pages, two of them limited, and at most one cut off by the restart.
      expect(provider.requests.length).toBeLessThanOrEqual(103);

      await api.importMissing({ id: comparison.id, reason: 'Lost in the outage' });
      expect((await untilEnded(api, comparison)).counts).toMatchObject({ missing: 0, imported: 137 });
      const asked = provider.requests.length;
      await api.importMissing({ id: comparison.id, reason: 'Once more' });
      expect(await untilEnded(api, comparison)).toMatchObject({
        status: 'imported',
        counts: { imported: 137 },
      });
      expect(provider.requests).toHaveLength(asked);

      const fetched = await api.listEvents({
        source_id: [source.id],
        signature_result: ['fetched'],
        limit: 1000,
      });
      expect(fetched.items.map(({ event_key }) => event_key).reverse()).toEqual(lost);
      expect(await reprise.db.event.count({ where: { source_id: toUuid(source.id) } })).toBe(10_000);
    }),
  );
});

import { expect, test } from 'vitest';
import { seedHistory } from '@/bench/seed';
import type { Client } from '@/lib/client';
import { DAY_MS } from '@/lib/domain/compliance/retention';
import { addChannel } from '@/test/alerts/support';
import { untilCondition } from '@/test/delivery/healing-support';
import { withOutcome } from '@/test/support/consumer';
import {
  addEndpoint,
  afterOutage,
  approvedSelection,
  execute,
  publish,
  refusalOf,
  untilCounts,
  withEndpoint,
} from '@/test/support/scenarios';
import { RELEASES } from '@/test/upgrade/fixtures';
import { releasedDatabase, upgrade } from '@/test/upgrade/support';
import { catchUp, letItEnd } from './support';

const MINUTE_MS = 60_000;
const note = 'By hand';
const concerns = async (api: Client) => (await api.getOverview({})).concerns.map(({ kind }) => kind);
const cards = async (api: Client) => (await api.getOverview({})).missed;

test('a loss is told once, however it grows, and a further one after it was dealt with is told again', async () => {
  const { reprise, api } = await withEndpoint({ retry_schedule: [] }, 500);
  const channel = await addChannel(reprise, { kinds: ['deliveries_missed'] });
  async function lose(failed: number) {
    await publish(api, 1);
    await untilCounts(api, { failed });
    reprise.clock.advance(MINUTE_MS);
    return (await channel.heard()).map(({ title }) => title);
  }
  const title = '1 delivery to billing failed for good';
  expect([await lose(1), await lose(2)]).toEqual([[title], [title]]);
  await api.reconcileMatchingDeliveries({ filter: {}, max_count: 2, note });
  expect(await lose(3)).toEqual([title, title]);
});

test('what an outage left is on its card and in its alerts, until it is too old to be listed', async () => {
  const { reprise, api } = await afterOutage(8);
  const channel = await addChannel(reprise, { kinds: ['deliveries_missed'] });
  await publish(api, 1);
  await untilCounts(api, { delivered: 1 });
  await letItEnd(reprise);
  expect([await concerns(api), await cards(api), await channel.heard()]).toEqual([
    ['outages_with_misses'],
    [],
    [],
  ]);

  reprise.clock.advance(8 * DAY_MS);
  expect(await cards(api)).toMatchObject([{ cause: 'failed', count: 8, remedy: 'recover' }]);
  expect(await channel.heard()).toMatchObject([{ title: '8 deliveries to billing failed for good' }]);
});

test('a loss outlasts its payload and its record, until a person of its tenant acknowledges it', async () => {
  const { reprise } = await afterOutage(2);
  const withNewKey = () => reprise.as('commander');
  const purgeAfter = async (days: number) => {
    reprise.clock.advance(days * DAY_MS);
    await reprise.jobs.run('purge-history');
    return cards(await withNewKey());
  };
  expect(await purgeAfter(31)).toMatchObject([{ cause: 'payload_purged', count: 2, remedy: 'reconcile' }]);
  expect(await purgeAfter(60)).toMatchObject([{ cause: 'record_purged', count: 2, remedy: 'acknowledge' }]);
  const api = await withNewKey();
  const stranger = await reprise.as('commander', { tenants: ['acme'] });
  expect(await stranger.acknowledgeLostDeliveries({ max_count: 2, note })).toMatchObject({ changed: 0 });
  expect(await api.acknowledgeLostDeliveries({ max_count: 2, note })).toMatchObject({ changed: 2 });
  expect(await concerns(api)).toEqual([]);
});

test('many endpoints share a card, a capped count says so, and marking in bulk keeps to its count', async () => {
  const { reprise, api, endpoint } = await withEndpoint();
  const endpointIds = [endpoint.id];
  for (const name of ['a', 'b', 'c']) endpointIds.push((await addEndpoint(reprise, { name })).endpoint.id);
  const [from, to] = [new Date(Date.now() - DAY_MS), new Date(Date.now() - MINUTE_MS)];
  // Failed attempts would make an outage, which has a card of its own.
  const history = { count: 10_004, endpointIds, from, to };
  await seedHistory(reprise.env.DATABASE_URL, { ...history, statuses: ['dropped'] });
  await reprise.jobs.run('follow-attempts');
  const [card, ...others] = await cards(api);
  expect([card, others]).toMatchObject([{ count: 10_000, capped: true, endpoint_count: 4 }, []]);

  const filter = { ...card!.filter, endpoint_id: [endpoint.id] };
  expect(await refusalOf(api.reconcileMatchingDeliveries({ filter, max_count: 2500, note }))).toBe(
    'conflict',
  );
  expect(await api.reconcileMatchingDeliveries({ filter, max_count: 2501, note })).toEqual({
    changed: 2501,
    left: 0,
  });
  expect(await cards(api)).toMatchObject(Array(3).fill({ count: 2501, capped: false }));
});

test.each(RELEASES)('what $name missed is found, and all is not well meanwhile', async (release) => {
  const url = await releasedDatabase(release);
  const endpointIds = [release.paused_run.endpoint.id];
  const [from, to] = [new Date('2026-01-01'), new Date('2026-01-02')];
  await seedHistory(url, { count: 2500, endpointIds, from, to, statuses: ['failed'] });
  const { reprise, api } = await upgrade(release, url);
  expect(await concerns(api)).toContain('uncounted_history');
  await reprise.jobs.run('backfill-misses');
  expect(await concerns(api)).not.toContain('uncounted_history');
  const seeded = { missed_cause: ['failed' as const], to: to.toISOString() };
  expect(await api.countDeliveries(seeded)).toMatchObject({ failed: 2500 });
});

test('all is not well over a down endpoint, a paused run or an open dead letter', async () => {
  const { reprise, api, consumer } = await afterOutage(20);
  expect(await concerns(api)).toEqual(['failing_endpoints', 'missed_deliveries']);
  consumer.reply = withOutcome('rejected', 'schema');
  const { id } = await execute(api, await approvedSelection(reprise), { rate_per_second: 1 });
  await expect.poll(() => concerns(api)).toContain('dead_letters');
  await api.pauseRun({ id, reason: 'To look' }).catch(() => 'Its canary had held it');
  expect(await concerns(api)).toContain('stopped_runs');
});

test('a catch-up’s backlog is old only when it does not shrink, or its endpoint is paused', async () => {
  const { reprise, api, endpoint, consumer } = await withEndpoint();
  const { id } = endpoint;
  await api.pauseEndpoint({ id });
  await publish(api, 60);
  reprise.clock.advance(20 * MINUTE_MS);
  expect(await concerns(api)).toEqual(['old_backlogs']);

  let finish: (status: number) => void = () => undefined;
  const stalled = new Promise<number>((resolve) => (finish = resolve));
  consumer.reply = () => (consumer.received.length > 1 ? stalled : 200);
  await api.updateEndpoint({ id, max_concurrency: 1 });
  await api.resumeEndpoint({ id });
  await untilCondition(api, endpoint, 'catching_up');
  await untilCounts(api, { delivered: 1 });
  await catchUp(reprise);
  expect(await api.getOverview({})).toMatchObject({
    concerns: [{ kind: 'catching_up' }],
    queue: { oldest: { id } },
  });
  expect(await reprise.db.alert.count({ where: { kind: 'backlog_old' } })).toBe(0);

  reprise.clock.advance(16 * MINUTE_MS);
  await catchUp(reprise);
  expect(await concerns(api)).toEqual(['old_backlogs', 'catching_up']);
  expect(await reprise.db.alert.count({ where: { kind: 'backlog_old' } })).toBe(1);
  finish(200);
});

test('all is not well while a source is silent, for its own tenant', async () => {
  const { reprise, api } = await withEndpoint();
  await api.createSource({ name: 'github', scheme: 'github', secret: 'a secret', silent_after_seconds: 60 });
  for (let step = 0; step < 8; step++) {
    await reprise.jobs.run('follow-events');
    reprise.clock.advance(10_000);
  }
  expect(await api.getOverview({})).toMatchObject({ all_well: false, silent_sources: [{ name: 'github' }] });
  expect(await concerns(await reprise.as('viewer', { tenants: ['acme'] }))).toEqual([]);
});

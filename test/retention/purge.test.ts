import pg from 'pg';
import { expect, onTestFinished, test } from 'vitest';
import { toUuid } from '@/lib/domain/ids';
import { DAY_MS } from '@/lib/domain/compliance/retention';
import { withOutcome } from '@/test/support/consumer';
import { queryOnce } from '@/test/support/database';
import { startTestReprise, type TestReprise } from '@/test/support/reprise';
import {
  addEndpoint,
  afterOutage,
  allDeliveries,
  approvedSelection,
  execute,
  GITHUB_SECRET,
  onlyDelivery,
  postAsGitHub,
  publish,
  refusalOf,
  untilCounts,
  untilRun,
  WHY,
  withEndpoint,
} from '@/test/support/scenarios';
import { expectWhole, seedOld } from '@/test/seals/support';

const HISTORY = [
  'events',
  'payloads',
  'deliveries',
  'attempts',
  'delivery_contents',
  'outcomes',
  'dead_letters',
  'dead_letter_annotations',
  'quarantine',
  'reconciliations',
  'search_hashes',
  'entity_heads',
  'delivery_counts',
  'facet_counts',
  'kept_events',
  'selections',
  'selection_items',
  'runs',
];

/** The tables that have rows, with how many. */
async function stored({ env }: TestReprise): Promise<Record<string, number>> {
  const counts = HISTORY.map((table) => `SELECT '${table}' AS name, count(*)::int FROM ${table}`).join(
    ' UNION ALL ',
  );
  const rows = await queryOnce(env.DATABASE_URL, counts);
  return Object.fromEntries(rows.filter(({ count }) => count > 0).map(({ name, count }) => [name, count]));
}

async function purgeAfter(reprise: TestReprise, days: number) {
  reprise.clock.advance(days * DAY_MS);
  for (const job of [
    'purge-history',
    'purge-evidence',
    'fold-delivery-counts',
    'count-facets',
    'purge-empty-counts',
  ] as const)
    await reprise.jobs.run(job);
  await expectWhole(reprise);
  return stored(reprise);
}

/** The first key has expired by the time that records do. */
const freshOwner = (reprise: TestReprise) =>
  reprise.as(['admin', 'commander', 'auditor', 'payload_reader', 'consumer'], { email: 'owner@example.com' });

test('payloads go with every private byte after 30 days, and everything else after 90', async () => {
  const reprise = await startTestReprise();
  const api = reprise.owner;
  const paths = { entity_path: 'id', sequence_path: 'n', search_fields: { email: 'email' } };
  const source = await api.createSource({
    name: 'github',
    scheme: 'github',
    secret: GITHUB_SECRET,
    ...paths,
  });
  const transform = 'function transform(payload) { return { copy: payload } }';
  await addEndpoint(reprise, { source_ids: [source.id], transform }, { body: 'thanks' });
  await postAsGitHub(source.url, '{"id":"a","n":1,"email":"customer@example.com"}');
  await untilCounts(api, { delivered: 1 });
  const { id, event_id } = await onlyDelivery(api);
  await api.reportOutcome({ id, result: 'rejected', detail: 'no such customer' });
  await api.reportOutcome({ id, result: 'applied' });
  const [letter] = (await api.listDeadLetters({})).items;
  await api.annotateDeadLetter({ id: letter!.id, text: 'Looked at it' });
  expect(await purgeAfter(reprise, 29.9)).toMatchObject({ payloads: 1, delivery_contents: 3 });

  const records = await purgeAfter(reprise, 0.2);
  expect(records).toMatchObject({
    events: 1,
    attempts: 1,
    outcomes: 2,
    dead_letters: 1,
    search_hashes: 1,
    entity_heads: 1,
  });
  expect(await refusalOf(api.getEventPayload({ id: event_id, reason: 'Look' }))).toBe('payload_purged');
  await api.reportOutcome({ id, result: 'stale', detail: 'a late detail' });
  expect(await reprise.db.deliveryContent.count()).toBe(0);

  expect(await purgeAfter(reprise, 60)).toEqual({});
  const entries = (await (await freshOwner(reprise)).listAudit({ action: ['retention.applied'] })).items;
  expect(entries.map(({ details }) => details)).toMatchObject([
    { stage: 'records', days: 90, policy_version: 1, purged_so_far: 1 },
    { stage: 'payloads', days: 30, policy_version: 1, purged_so_far: 1 },
  ]);
});

test('old rows are purged during ingest and verification, and what is pending or in an unfinished run survives', async () => {
  const { reprise, api, consumer } = await afterOutage(3, { event_types: ['order.paid'] });
  await api.updatePolicy({ retention_classes: { standard: { payload_days: 1, record_days: 2 } } });
  consumer.reply = 503;
  const run = await execute(api, await approvedSelection(reprise), { canary: 1 });
  await untilRun(api, run, 'paused');
  const paused = await addEndpoint(reprise, { event_types: ['waiting'] });
  await api.pauseEndpoint({ id: paused.endpoint.id, reason: 'Maintenance' });
  await publish(api, 4, () => ({ type: 'waiting' }));
  const live = await addEndpoint(reprise, { event_types: ['live'] });
  reprise.clock.advance(3 * DAY_MS);
  await seedOld(reprise, live.endpoint, 4200, 5);

  const purge = { done: false };
  const purging = reprise.jobs.run('purge-history').finally(() => (purge.done = true));
  let published = 0;
  do {
    await Promise.all([publish(api, 101, () => ({ type: 'live' })), expectWhole(reprise)]);
    published += 101;
  } while (!purge.done);
  await purging;

  await untilCounts(api, { delivered: published, pending: 4, failed: 3 });
  expect(await purgeAfter(reprise, 0)).toMatchObject({ events: published + 7, payloads: published + 7 });
  const emptied = await reprise.db.seal.count({ where: { leaves: new Uint8Array() } });
  expect(emptied).toBe(6);

  await api.resumeEndpoint({ id: paused.endpoint.id, reason: 'Done' });
  await untilCounts(api, { pending: 0 });
  expect(paused.consumer.received).toHaveLength(4);
  expect(await purgeAfter(reprise, 0.1)).toMatchObject({ events: published + 3 });
});

test('an open dead letter keeps its payload until it is closed', async () => {
  const { reprise, api } = await withEndpoint({}, withOutcome('rejected', 'schema'));
  await publish(api, 1);
  await untilCounts(api, { delivered: 1 });
  expect(await purgeAfter(reprise, 31)).toMatchObject({ payloads: 1, kept_events: 1 });
  const [letter] = (await api.listDeadLetters({})).items;
  await api.closeDeadLetter({ id: letter!.id, reason: 'Not needed' });
  expect(await purgeAfter(reprise, 0.1)).not.toHaveProperty('payloads');
});

test("a run's records are kept until 400 days after its incident closes, and a legal hold keeps payloads too", async () => {
  const { reprise, api } = await afterOutage(3);
  const [evidence, held] = await allDeliveries(api);
  for (const [incident, delivery] of [
    ['INC-1', evidence],
    ['INC-2', held],
  ] as const)
    await untilRun(
      api,
      await execute(api, await approvedSelection(reprise, { incident, delivery_ids: [delivery!.id] })),
      'completed',
    );
  await api.placeLegalHold({ ticket: 'INC-2', reason: 'Litigation' });
  await api.closeIncident({ ticket: 'INC-2' });
  expect(await purgeAfter(reprise, 500)).toMatchObject({ events: 2, payloads: 1, attempts: 4, runs: 2 });
  expect(await reprise.db.payload.findMany()).toMatchObject([{ event_id: toUuid(held!.event_id) }]);

  await (await freshOwner(reprise)).closeIncident({ ticket: 'INC-1' });
  expect(await purgeAfter(reprise, 399)).toMatchObject({ events: 2, runs: 2 });
  expect(await purgeAfter(reprise, 2)).toMatchObject({ events: 1, payloads: 1, runs: 1, selection_items: 1 });
  await (await freshOwner(reprise)).liftLegalHold({ ticket: 'INC-2', reason: 'Settled' });
  expect(await purgeAfter(reprise, 0)).toEqual({});
});

test('a run that starts while the purge is under way keeps its payloads', async () => {
  const { reprise, api, consumer } = await afterOutage(2);
  await api.updatePolicy({ retention_classes: { standard: { payload_days: 0.5, record_days: 90 } } });
  const selection = await approvedSelection(reprise);
  const blocker = new pg.Client(reprise.env.DATABASE_URL);
  await blocker.connect();
  onTestFinished(() => blocker.end());
  const waiters = async () =>
    (
      await queryOnce(
        reprise.env.DATABASE_URL,
        `SELECT FROM pg_stat_activity WHERE datname = current_database() AND wait_event_type = 'Lock'`,
      )
    ).length;

  // The start stops at its last step, uncommitted, and the purge comes upon it there.
  consumer.reply = 'hang';
  await blocker.query(`BEGIN; SELECT pg_advisory_xact_lock(hashtextextended('reprise:audit', 0))`);
  const starting = execute(api, selection, { canary: 1 });
  await expect.poll(waiters).toBeGreaterThanOrEqual(1);
  reprise.clock.advance(0.6 * DAY_MS);
  const purging = reprise.jobs.run('purge-history');
  await expect.poll(waiters).toBeGreaterThanOrEqual(2);
  await blocker.query('COMMIT');
  await Promise.all([starting, purging]);
  expect(await reprise.db.payload.count()).toBe(2);
  consumer.close();
});

test("a refused event's entry is closed with its payload, which frees its source's room", async () => {
  const reprise = await startTestReprise();
  const api = reprise.owner;
  const source = await api.createSource({ name: 'github', scheme: 'github', secret: 'another' });
  await postAsGitHub(source.url, '{"n":1}');
  await purgeAfter(reprise, 31);
  expect((await api.listQuarantine({})).items).toMatchObject([
    { status: 'closed', decision: 'discard', decided_by: 'system' },
  ]);
  expect((await api.getSource({ id: source.id })).refusals).toMatchObject([{ stored: 0 }]);
  expect(await purgeAfter(reprise, 60)).toEqual({});
});

test("a provider's retry of a held-back event whose payload was purged is delivered as a new one", async () => {
  const reprise = await startTestReprise();
  const api = reprise.owner;
  const source = await api.createSource({ name: 'github', scheme: 'github', secret: 'mistyped' });
  const { consumer } = await addEndpoint(reprise, { source_ids: [source.id] });
  await postAsGitHub(source.url, '{"n":1}', { id: 'one' });
  await api.updateSource({ id: source.id, secret: GITHUB_SECRET });
  await api.reverifySource({ id: source.id, ...WHY });
  await purgeAfter(reprise, 31);

  expect((await postAsGitHub(source.url, '{"n":1}', { id: 'one' })).data.duplicate).toBe(false);
  await untilCounts(api, { delivered: 1, dropped: 1 });
  expect(consumer.received.map(({ body }) => body.toString())).toEqual(['{"n":1}']);
});

test("each class has its own times, and an entity's head stays while one of its events does", async () => {
  const { reprise, api } = await withEndpoint();
  await api.updatePolicy({ retention_classes: { brief: { payload_days: 1, record_days: 2 } } });
  const paths = { entity_path: 'id', sequence_path: 'n', retention_class: 'brief' };
  const source = await api.createSource({
    name: 'github',
    scheme: 'github',
    secret: GITHUB_SECRET,
    ...paths,
  });
  await addEndpoint(reprise, { source_ids: [source.id] });
  await publish(api, 1);
  await postAsGitHub(source.url, '{"id":"a","n":1}');
  await untilCounts(api, { delivered: 2 });
  reprise.clock.advance(1.5 * DAY_MS);
  await postAsGitHub(source.url, '{"id":"a","n":2}');
  await untilCounts(api, { delivered: 3 });
  expect(await purgeAfter(reprise, 0.6)).toMatchObject({ events: 2, payloads: 2, entity_heads: 1 });
  const left = await purgeAfter(reprise, 2);
  expect([left.events, left.payloads, left.entity_heads]).toEqual([1, 1, undefined]);
});

test('the preview counts what the change then deletes', async () => {
  const { reprise, api, endpoint } = await withEndpoint();
  await api.pauseEndpoint({ id: endpoint.id, reason: 'Maintenance' });
  await publish(api, 2);
  reprise.clock.advance(10 * DAY_MS);
  for (const [count, days] of [
    [7, 50],
    [5, 15],
    [3, 1],
  ] as const)
    await seedOld(reprise, endpoint, count, days);
  const before = await purgeAfter(reprise, 0);
  expect(await api.previewRetention({})).toMatchObject({ payloads: 0, records: 0, kept: 0 });

  const effect = await api.previewRetention({ classes: ['standard:7:20'] });
  expect(effect).toEqual({
    payloads: 5,
    payload_bytes: 5 * 1024,
    records: 7,
    kept: 2,
    incidents: 0,
    estimated: false,
  });
  expect(await stored(reprise)).toEqual(before);
  await api.updatePolicy({ retention_classes: { standard: { payload_days: 7, record_days: 20 } } });
  expect(await purgeAfter(reprise, 0)).toMatchObject({
    payloads: before.payloads! - 5,
    events: before.events! - 7,
  });
  expect(await refusalOf(api.previewRetention({ classes: ['standard:30:7'] }))).toBe('invalid_request');
});

test('capacity is projected from the measured volume, and a large history is estimated from a sample', async () => {
  const { reprise, api, endpoint } = await withEndpoint();
  expect(await api.getCapacity({})).toMatchObject({
    events: 0,
    events_per_day: 0,
    free_bytes: null,
    projection: [],
  });
  await seedOld(reprise, endpoint, 25_000, 1);
  const capacity = await api.getCapacity({});
  expect(capacity.estimated).toBe(true);
  expect(capacity.events / 25_000).toBeCloseTo(1, 0.5);
  expect(capacity.events_per_day / (capacity.events / 2)).toBeCloseTo(1, 1);
  expect(capacity.projection.map(({ days }) => days)).toEqual([0, 7, 30, 90]);
  expect(capacity.projection[0]!.bytes).toBe(capacity.database_bytes);
  const steady =
    capacity.events_per_day * (30 * capacity.payload_bytes_per_event + 90 * capacity.record_bytes_per_event);
  expect(capacity.projection.at(-1)!.bytes / steady).toBeCloseTo(1, 1);
  expect((await api.previewRetention({ classes: ['standard:0:0'] })).records).toBe(capacity.events);
  expect(await refusalOf((await reprise.as('admin', { tenants: ['acme'] })).getCapacity({}))).toBe(
    'forbidden',
  );
});

import { expect, test } from 'vitest';
import { withOutcome } from '@/test/support/consumer';
import {
  addEndpoint,
  allDeliveries,
  approvedSelection,
  execute,
  GITHUB_SECRET,
  postAsGitHub,
  publish,
  refusalOf,
  untilCounts,
  untilRun,
  WHY,
  withEndpoint,
} from '@/test/support/scenarios';

const BUGGY = 'function transform(p) { return { cents: p.n * 100 } }';
const FIXED = 'function transform(p) { return { cents: p.n } }';

/** Of six events through the buggy transform, three were delivered, one failed, and two are still on the ladder. */
async function afterBug() {
  const scene = await withEndpoint(
    { transform: BUGGY, replay_policy: 'rebuild_safe', retry_schedule: [] },
    (request) => (request.json().cents < 300 ? 200 : 500),
  );
  const { api, endpoint, consumer } = scene;
  await publish(api, 4);
  await untilCounts(api, { delivered: 3, failed: 1 });
  await api.updateEndpoint({ id: endpoint.id, retry_schedule: [3600] });
  await publish(api, 2, (n) => ({ payload: `{"n":${n + 4}}` }));
  await untilCounts(api, { failed: 1, pending: 2 }, { status_code: [500] });
  await api.updateEndpoint({ id: endpoint.id, transform: FIXED });
  consumer.reply = withOutcome('applied');
  consumer.received.length = 0;
  return scene;
}

test("a rebuild sends the raw payloads through the latest transform, and the bug's output can never follow", async () => {
  const { reprise, api, consumer } = await afterBug();
  const selection = await approvedSelection(reprise, { kind: 'rebuild' });
  expect(selection).toMatchObject({
    count: 6,
    stale: 'send',
    transform_effect: { examined: 6, changed: 5, failed: 0, exact: true },
  });
  expect(
    await refusalOf((await reprise.as('commander')).getSelectionDiff({ id: selection.id, reason: 'check' })),
  ).toBe('forbidden');
  expect((await api.getSelectionDiff({ id: selection.id, reason: 'check' }))[0]).toMatchObject({
    before: '{"cents":100}',
    after: '{"cents":1}',
  });

  expect(
    (await untilRun(api, await execute(api, selection, { canary: 2 }), 'completed')).counts,
  ).toMatchObject({ accepted: 6, applied: 6 });
  reprise.clock.advance(2 * 3_600_000);
  await untilCounts(api, { pending: 0, delivered: 9, failed: 1, dropped: 2 });
  expect(consumer.received.map((request) => request.json().cents).sort()).toEqual([0, 1, 2, 3, 4, 5]);
  expect(await allDeliveries(api, { provenance: ['rebuild'], transform_version: 2 })).toHaveLength(6);
  expect(await approvedSelection(reprise)).toMatchObject({ count: 0, excluded: { superseded: 3 } });
  // A second rebuild of the same window still has one item for each event.
  expect(await approvedSelection(reprise, { kind: 'rebuild' })).toMatchObject({
    count: 6,
    transform_effect: { changed: 0 },
  });
});

test('a rebuild that gets only 200s waits for a person to confirm that the data changed', async () => {
  const { reprise, api, consumer } = await afterBug();
  consumer.reply = 200;
  const { id } = await execute(api, await approvedSelection(reprise, { kind: 'rebuild' }), { canary: 2 });
  await expect
    .poll(() => api.getRun({ id }))
    .toMatchObject({ status: 'canary', endpoints: [{ canary_awaits: 'confirmation' }] });
  expect(consumer.received).toHaveLength(2);
  await api.confirmCanary({ id, reason: 'The two rows are right now' });
  expect((await untilRun(api, { id }, 'completed')).counts).toMatchObject({ accepted: 6, applied: 0 });
});

test('a broken transform fails the canary, and is not run through the whole selection', async () => {
  const { reprise, api, endpoint } = await afterBug();
  await api.updateEndpoint({ id: endpoint.id, transform: 'function transform(p) { return p.no.such }' });
  const selection = await approvedSelection(reprise, { kind: 'rebuild' });
  expect(selection.transform_effect).toMatchObject({ failed: 6 });
  const run = await untilRun(api, await execute(api, selection, { canary: 1 }), 'paused');
  expect(run).toMatchObject({
    counts: { enqueued: 1, quarantined: 1 },
    pause_reason: expect.stringContaining('transform'),
  });
});

test('reverting a rebuild that was never tried gives back what it displaced', async () => {
  const { reprise, api } = await afterBug();
  const delivery_ids = (await allDeliveries(api, { status: ['pending'] })).map(({ id }) => id);
  const { id } = await execute(api, await approvedSelection(reprise, { kind: 'rebuild', delivery_ids }), {
    rate_per_second: 0.01,
  });
  await expect
    .poll(async () => (await api.getRun({ id })).counts)
    .toMatchObject({ enqueued: 2, accepted: 1 });
  await api.cancelRun({ id, drain: 'revert' });
  await expect
    .poll(() => api.getDelivery({ id: delivery_ids[1]! }))
    .toMatchObject({ status: 'delivered', superseded_by: null });
  expect(await api.getDelivery({ id: delivery_ids[0]! })).toMatchObject({
    status: 'dropped',
    dropped_reason: 'superseded',
  });
  expect(await approvedSelection(reprise, { filter: { dropped_reason: ['run_cancelled'] } })).toMatchObject({
    count: 0,
  });
});

test('a rebuild needs a rebuild-safe endpoint and an approver, however small it is', async () => {
  const { api, endpoint } = await afterBug();
  const rebuild = () => api.createSelection({ ...WHY, kind: 'rebuild', filter: {}, max_count: 10 });
  expect(await refusalOf(execute(api, await rebuild()))).toBe('approval_required');
  await api.updateEndpoint({ id: endpoint.id, replay_policy: 'duplicate_safe' });
  expect(await rebuild()).toMatchObject({ count: 0, excluded: { not_rebuild_safe: 6 } });
});

test('a rebuild is selected by window, by entity or by source', async () => {
  const { reprise, api } = await withEndpoint({ replay_policy: 'rebuild_safe' });
  const source = await api.createSource({ name: 'GitHub', scheme: 'github', secret: GITHUB_SECRET });
  await addEndpoint(reprise, { source_ids: [source.id], replay_policy: 'rebuild_safe' });
  await publish(api, 3, (n) => ({ entity_key: n === 0 ? 'a' : 'b' }));
  reprise.clock.advance(1000);
  const to = reprise.clock.now().toISOString();
  await postAsGitHub(source.url, '{}');
  await untilCounts(api, { delivered: 4 });

  const counts = [];
  for (const filter of [{ to }, { entity_key: 'b' }, { source_id: [source.id] }])
    counts.push((await api.createSelection({ ...WHY, kind: 'rebuild', filter, max_count: 10 })).count);
  expect(counts).toEqual([3, 2, 1]);
});

test('a payload that cannot be decrypted is left out of the preview, and does not stop the dry run', async () => {
  const { reprise, api } = await afterBug();
  await reprise.db.$executeRaw`
    UPDATE payloads SET sealed = sealed || sha256(sealed) WHERE event_id = (SELECT id FROM events ORDER BY id LIMIT 1)`;
  const selection = await approvedSelection(reprise, { kind: 'rebuild' });
  expect(selection).toMatchObject({ count: 6, transform_effect: { examined: 5, changed: 5, exact: false } });
  expect(await api.getSelectionDiff({ id: selection.id, reason: 'check' })).toHaveLength(5);
});

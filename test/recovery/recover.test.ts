import { createHash } from 'node:crypto';
import { Webhook } from 'standardwebhooks';
import { expect, test } from 'vitest';
import {
  addEndpoint,
  afterOutage,
  allDeliveries,
  approvedSelection,
  execute,
  publish,
  refusalOf,
  untilCounts,
  untilRun,
  WHY,
  withEndpoint,
} from '@/test/support/scenarios';

const DAY_MS = 86_400_000;

test('a dry run sends nothing, and its digest is that of the sorted ids', async () => {
  const { api, consumer, endpoint } = await afterOutage(30);
  const selection = await api.createSelection({
    ...WHY,
    incident: 'inc-1',
    filter: { status: ['failed'] },
    max_count: 30,
  });

  const lines = (await allDeliveries(api))
    .map(({ id }) => `${id}\n`)
    .sort()
    .join('');
  expect(selection).toMatchObject({
    status: 'awaiting_approval',
    incident: 'INC-1',
    count: 30,
    digest: `sha256:${createHash('sha256').update(lines).digest('hex')}`,
    ordering: 'unordered',
    excluded: {},
    estimated_seconds: 2,
    warnings: [{ code: 'endpoint_failing', count: 30 }],
    breakdown: {
      endpoint: [{ value: endpoint.id, count: 30 }],
      status: [{ value: 'failed', count: 30 }],
      type: [{ value: 'order.paid', count: 30 }],
      failure_class: [{ value: 'http_503', count: 30 }],
    },
  });
  expect(await (await api.getSelectionIds({ id: selection.id })).text()).toBe(lines);
  expect(consumer.received).toEqual([]);
});

test('an approved run sends exactly the frozen set, oldest first, once however often it is asked for', async () => {
  const { reprise, api, consumer, endpoint } = await afterOutage(30, { max_concurrency: 1 });
  const selection = await approvedSelection(reprise);
  consumer.reply = 503;
  await publish(api, 1, () => ({ payload: '"after the selection"' }));
  await untilCounts(api, { failed: 31 });
  consumer.reply = 200;
  consumer.received.length = 0;

  const runs = await Promise.all([1, 2, 3, 4].map(() => execute(api, selection)));
  expect(new Set(runs.map(({ id }) => id)).size).toBe(1);
  const run = await untilRun(api, runs[0]!, 'completed');

  expect(run).toMatchObject({ authorization: 'approval', approved_by: 'approver@example.com', remaining: 0 });
  expect(run.counts).toMatchObject({
    selected: 30,
    enqueued: 30,
    attempted: 30,
    accepted: 30,
    applied: 0,
    unreported: 30,
  });
  const verified = consumer.received.map(({ body, headers }) =>
    new Webhook(endpoint.secret).verify(body, headers),
  );
  expect(verified).toEqual(Array.from({ length: 30 }, (_, n) => ({ n })));
  expect(consumer.received[0]!.headers).toMatchObject({
    'reprise-provenance': 'provider_replay',
    'reprise-attempt': '2',
  });

  const delivery = await api.getDelivery({ id: consumer.received[0]!.deliveryId });
  expect(delivery).toMatchObject({
    status: 'delivered',
    attempts: 1,
    replays: [{ run_id: run.id, state: 'accepted' }],
  });
  expect(delivery.attempts_log).toMatchObject([
    { attempt_no: 1, status_code: 503, actor: 'system', run_id: null },
    { attempt_no: 2, status_code: 200, actor: 'owner@example.com', run_id: run.id },
  ]);
  expect(await api.countDeliveries({ run_id: run.id })).toEqual({
    pending: 0,
    delivered: 30,
    failed: 0,
    dropped: 0,
  });
  const trail = await api.listAudit({ incident: 'INC-1' });
  expect(trail.items.map(({ actor, action }) => `${actor} ${action}`).reverse()).toEqual([
    'owner@example.com selection.created',
    'approver@example.com selection.approved',
    'owner@example.com run.started',
    'system run.completed',
  ]);
});

test('more matches than max_count is an error that gives the count', async () => {
  const { api } = await afterOutage(5);
  await expect(api.createSelection({ ...WHY, filter: {}, max_count: 4 })).rejects.toMatchObject({
    code: 'selection_too_large',
    details: { count: 5 },
  });
  expect((await api.listSelections({})).items).toEqual([]);
});

test('what is left out is counted by its reason', async () => {
  const { reprise, api } = await afterOutage(1);
  const manual = await addEndpoint(reprise, { retry_schedule: [], replay_policy: 'manual' }, 500);
  const doomed = await addEndpoint(reprise, { retry_schedule: [] }, 500);
  await publish(api, 1);
  await untilCounts(api, { failed: 3, delivered: 1 });
  await api.deleteEndpoint({ id: doomed.endpoint.id });
  const ids = (await allDeliveries(api)).map(({ id }) => id);
  const unknown = ['nonsense', `dlv_${'0'.repeat(32)}`];

  const selection = await api.createSelection({
    ...WHY,
    delivery_ids: [...ids, ids[0]!.toUpperCase(), ...unknown, ...unknown],
  });
  expect(selection.count).toBe(1);
  expect(selection.excluded).toEqual({
    wrong_state: 1,
    endpoint_irreversible: 1,
    endpoint_deleted: 1,
    unknown_id: 2,
  });
  expect(selection.unknown_ids).toEqual(unknown);

  const [irreversible] = await allDeliveries(api, { endpoint_id: [manual.endpoint.id] });
  expect(await refusalOf(api.retryDelivery({ id: irreversible!.id, ...WHY }))).toBe('not_replayable');
  await api.reconcileDelivery({ id: irreversible!.id, note: 'Refunded by hand' });
  expect((await api.getDelivery({ id: irreversible!.id })).reconciliation).toMatchObject({
    reconciled_by: 'owner@example.com',
  });
});

test('approval takes a second person and the right digest', async () => {
  const { reprise, api } = await afterOutage(26);
  const { id, digest } = await api.createSelection({ ...WHY, filter: {}, max_count: 100 });
  const ownSecondKey = await reprise.as('approver', { email: api.email });
  const approver = await reprise.as('approver');

  expect(await refusalOf(ownSecondKey.approveSelection({ id, digest }))).toBe('self_approval');
  expect(await refusalOf((await reprise.as('commander')).approveSelection({ id, digest }))).toBe('forbidden');
  expect(await refusalOf(approver.approveSelection({ id, digest: 'sha256:00' }))).toBe('digest_mismatch');
  expect(await refusalOf(execute(api, { id, digest }))).toBe('approval_required');
  await approver.approveSelection({ id, digest });
  expect(await refusalOf(execute(api, { id, digest: 'sha256:00' }))).toBe('digest_mismatch');
  await approver.rejectSelection({ id, digest, comment: 'Wrong window after all' });
  expect(await refusalOf(execute(api, { id, digest }))).toBe('approval_required');

  const denied = await api.listAudit({ incident: 'INC-1', decision: 'denied' });
  expect(denied.items.map(({ details }) => details.code).reverse()).toEqual([
    'self_approval',
    'forbidden',
    'digest_mismatch',
    'approval_required',
    'digest_mismatch',
    'approval_required',
  ]);
});

test('items that were changed in the database after the approval are not executed', async () => {
  const { reprise, api } = await afterOutage(3);
  const selection = await approvedSelection(reprise);
  await reprise.db.selectionItem.deleteMany({ where: { position: 2 } });
  expect(await refusalOf(execute(api, selection))).toBe('digest_mismatch');
});

test('an approval goes stale with a new URL, a new transform, or after 24 hours', async () => {
  const { reprise, api, consumer, endpoint } = await afterOutage(2);
  for (const change of [
    { url: `${consumer.url}/other` },
    { transform: 'function transform(p) { return p }' },
  ]) {
    const approved = await approvedSelection(reprise);
    const { id, digest } = await api.createSelection({ ...WHY, filter: {}, max_count: 2 });
    await api.updateEndpoint({ id: endpoint.id, ...change });
    expect(await refusalOf(execute(api, approved))).toBe('approval_stale');
    expect(await refusalOf((await reprise.as('approver')).approveSelection({ id, digest }))).toBe(
      'approval_stale',
    );
  }
  const old = await approvedSelection(reprise);
  reprise.clock.advance(DAY_MS);
  expect(await refusalOf(execute(api, old))).toBe('approval_stale');
  expect((await api.getSelection({ id: old.id })).status).toBe('expired');
  await reprise.jobs.run('expire-selections');
  expect(await reprise.db.selectionItem.count()).toBe(0);
});

test('a one-click retry has a fresh budget, and a rolling allowance that refusals do not use', async () => {
  const { reprise, api, consumer, endpoint } = await afterOutage(5);
  await api.updatePolicy({ unapproved_per_hour: 2 });
  await api.updateEndpoint({ id: endpoint.id, retry_schedule: [0, 0] });
  const [a, b, c, d] = (await allDeliveries(api)).map(({ id }) => id) as [string, string, string, string];

  consumer.reply = 500;
  const clicks = await Promise.allSettled([1, 2].map(() => api.retryDelivery({ id: a, ...WHY })));
  expect(clicks.flatMap((click) => (click.status === 'fulfilled' ? [click.value] : []))).toMatchObject([
    { id: a, status: 'pending', attempts: 0, max_attempts: 3 },
  ]);
  await expect
    .poll(() => api.getDelivery({ id: a }))
    .toMatchObject({ status: 'failed', attempts: 3, attempts_log: { length: 4 } });

  await api.pauseEndpoint({ id: endpoint.id });
  expect(await refusalOf(api.retryDelivery({ id: b, ...WHY }))).toBe('endpoint_not_active');
  await api.resumeEndpoint({ id: endpoint.id });
  consumer.reply = 200;
  const incidentKey = await reprise.as('commander', { email: api.email, incident: 'INC-2' });
  expect(await refusalOf(incidentKey.retryDelivery({ id: b, ...WHY }))).toBe('forbidden');
  await incidentKey.retryDelivery({ id: b });
  expect(await refusalOf(api.retryDelivery({ id: c, ...WHY }))).toBe('approval_required');
  await untilCounts(api, { delivered: 1 });
  expect(await refusalOf(api.retryDelivery({ id: b, ...WHY }))).toBe('not_replayable');

  reprise.clock.advance(3_600_000);
  const racing = await Promise.all([a, c, d].map((id) => refusalOf(api.retryDelivery({ id, ...WHY }))));
  expect(racing.sort()).toEqual(['approval_required', 'no refusal', 'no refusal']);
});

test('a disabled endpoint drops what comes due; enabling it sends nothing, and a selection sends exactly those', async () => {
  const { reprise, api, consumer, endpoint } = await withEndpoint({ retry_schedule: [] }, 410);
  await publish(api, 1);
  await expect.poll(() => api.getEndpoint({ id: endpoint.id })).toMatchObject({ status: 'disabled' });
  await publish(api, 10);
  await untilCounts(api, { failed: 1, dropped: 10 });
  expect(await api.countDeliveries({ dropped_reason: ['endpoint_disabled'] })).toMatchObject({ dropped: 10 });
  const selection = await approvedSelection(reprise, { filter: { status: ['dropped'] } });
  expect(selection.warnings).toMatchObject([{ code: 'endpoint_not_active' }]);
  expect(await refusalOf(execute(api, selection))).toBe('endpoint_not_active');

  consumer.reply = 200;
  expect(await api.probeEndpoint({ id: endpoint.id })).toMatchObject({ ok: true, status: 'active' });
  await untilRun(api, await execute(api, selection), 'completed');
  expect(consumer.received).toHaveLength(11);
  await untilCounts(api, { pending: 0, delivered: 10, failed: 1, dropped: 0 });
});

test('25,000 failures all arrive, once each, though Reprise restarts half-way', async () => {
  const { reprise, api, consumer } = await afterOutage(25_000, { disable_after_seconds: 86_400 });
  const selection = await approvedSelection(reprise);
  expect(selection.count).toBe(25_000);
  const started = await execute(api, selection, { rate_per_second: 100_000 });
  await expect
    .poll(() => consumer.received.length, { timeout: 90_000, interval: 10 })
    .toBeGreaterThan(12_000);
  await reprise.restart();

  const { counts } = await untilRun(api, started, 'completed');
  expect(counts).toMatchObject({ selected: 25_000, enqueued: 25_000, accepted: 25_000 });
  expect(consumer.received).toHaveLength(25_000);
  expect(new Set(consumer.received.map(({ deliveryId }) => deliveryId)).size).toBe(25_000);
  await untilCounts(api, { pending: 0, delivered: 25_000, failed: 0, dropped: 0 });
}, 240_000);

import { createHash } from 'node:crypto';
import { expect, test } from 'vitest';
import { onlyDelivery, publish, refusalOf, untilCounts, WHY, withEndpoint } from '@/test/support/scenarios';

test('a large integer passes through a transform that edits another field', async () => {
  const transform = 'function transform(payload, event) { return { ...payload, type: event.type } }';
  const { api, consumer } = await withEndpoint({ transform });
  await api.publishEvent({
    type: 'tweet',
    payload: '{"id":1152921506151679042}',
    content_type: 'text/plain',
  });
  await untilCounts(api, { delivered: 1 }, { transform_version: 1 });

  const sent = '{"id":1152921506151679042,"type":"tweet"}';
  expect(consumer.received[0]!.body.toString()).toBe(sent);
  expect(consumer.received[0]!.headers['content-type']).toBe('application/json');
  expect(
    await api.getDelivery({ id: (await onlyDelivery(api)).id, include: 'payload', reason: 'check' }),
  ).toMatchObject({
    payload: sent,
    attempts_log: [{ body_sha256: createHash('sha256').update(sent).digest('hex') }],
  });
});

test.each([['function transform() { return Math.random() }'], [null]])(
  'the bytes are frozen at the first attempt, whatever the transform becomes (%s)',
  async (transform) => {
    const { api, consumer, endpoint } = await withEndpoint({ transform, retry_schedule: [0] }, 500);
    await publish(api, 1);
    await untilCounts(api, { failed: 1 });
    await api.updateEndpoint({ id: endpoint.id, transform: 'function transform() { return "newer" }' });
    consumer.reply = 200;
    await api.retryDelivery({ id: (await onlyDelivery(api)).id, ...WHY });
    await untilCounts(api, { delivered: 1 });
    expect(consumer.received).toHaveLength(3);
    expect(new Set(consumer.received.map(({ body }) => body.toString())).size).toBe(1);
  },
);

test('a transform that throws drops the delivery, tells only a payload reader why, and can be fixed', async () => {
  const { reprise, api, consumer, endpoint } = await withEndpoint({
    transform: 'function transform(p) { throw new Error("bad " + p.card) }',
  });
  await api.publishEvent({ type: 'charge', payload: '{"card":"4242"}' });
  await untilCounts(api, { dropped: 1 }, { dropped_reason: ['transform_error'] });
  const delivery = await onlyDelivery(await reprise.as('commander'));
  expect(JSON.stringify([delivery, reprise.logLines])).not.toContain('bad 4242');
  expect(
    (await api.getDelivery({ id: delivery.id, include: 'payload', reason: 'check' })).transform_error,
  ).toContain('bad 4242');

  await api.updateEndpoint({ id: endpoint.id, transform: 'function transform(p) { return p.card }' });
  await api.retryDelivery({ id: delivery.id, ...WHY });
  await untilCounts(api, { delivered: 1 }, { transform_version: 2 });
  expect(consumer.received.map((request) => request.json())).toEqual(['4242']);
});

test('each change of the code is a version, and code that cannot run is refused', async () => {
  const code = 'function transform(p) { return p }';
  const { api, endpoint } = await withEndpoint({ transform: code });
  const { id } = endpoint;
  expect(await api.updateEndpoint({ id, transform: code })).toMatchObject({ transform_version: 1 });
  expect(await refusalOf(api.updateEndpoint({ id, transform: 'function transform( {' }))).toBe(
    'invalid_request',
  );
  expect(await api.updateEndpoint({ id, transform: null })).toMatchObject({
    transform_version: 2,
    has_transform: false,
  });
  expect((await api.listTransforms({ id })).items).toMatchObject([
    { version: 2, code: null },
    { version: 1, code },
  ]);
});

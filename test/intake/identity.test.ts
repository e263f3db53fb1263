import { Webhook } from 'standardwebhooks';
import Stripe from 'stripe';
import { expect, test } from 'vitest';
import { startTestReprise } from '@/test/support/reprise';
import {
  addEndpoint,
  allDeliveries,
  GITHUB_SECRET,
  postAsGitHub,
  publish,
  refusalOf,
  untilCounts,
  withEndpoint,
} from '@/test/support/scenarios';

test('50 simultaneous publishes with one key, to two servers, make one event', async () => {
  const { reprise, api, consumer } = await withEndpoint();
  const second = await reprise.startServer();
  const publication = { type: 'order.paid', payload: '{}', idempotency_key: 'order-7' };
  const answers = await Promise.all(
    Array.from({ length: 50 }, (_, n) => (n % 2 ? api : second).publishEvent(publication)),
  );

  expect(new Set(answers.map(({ id }) => id)).size).toBe(1);
  expect(answers.filter(({ duplicate }) => !duplicate)).toHaveLength(1);
  await untilCounts(api, { pending: 0, delivered: 1 });
  expect(consumer.received).toHaveLength(1);
  expect(await api.getEvent({ id: answers[0]!.id })).toMatchObject({
    duplicates: 49,
    event_key: 'order-7',
    signature_result: 'published',
  });

  expect(await refusalOf(api.publishEvent({ ...publication, payload: '{ }' }))).toBe('idempotency_conflict');
  expect(await api.publishEvent({ ...publication, tenant: 'other' })).toMatchObject({ duplicate: false });
  expect((await publish(api, 2, () => ({ payload: '{}' }))).map(({ duplicate }) => duplicate)).toEqual([
    false,
    false,
  ]);
});

test("a provider's id is the key, even when a retry's bytes differ, and only within its source", async () => {
  const { owner } = await startTestReprise();
  const secret = 'whsec_stripe';
  const sources = await Promise.all(
    ['a', 'b'].map((name) => owner.createSource({ name, scheme: 'stripe', secret })),
  );
  async function send(url: string, pending_webhooks: number) {
    const payload = JSON.stringify({
      id: 'evt_1',
      type: 'invoice.paid',
      created: 1_700_000_000,
      pending_webhooks,
    });
    const headers = { 'stripe-signature': Stripe.webhooks.generateTestHeaderString({ payload, secret }) };
    return (await (await fetch(url, { method: 'POST', headers, body: payload })).json()).data;
  }
  const first = await send(sources[0]!.url, 2);
  expect(await send(sources[0]!.url, 1)).toEqual({ id: first.id, duplicate: true });
  expect(await send(sources[1]!.url, 2)).toMatchObject({ duplicate: false });
  expect(await owner.getEvent({ id: first.id })).toMatchObject({
    type: 'invoice.paid',
    occurred_at: '2023-11-14T22:13:20.000Z',
    unrouted_reason: 'no_endpoint',
  });
});

test('a body with no id is its own key for 24 hours', async () => {
  const reprise = await startTestReprise();
  const { url } = await reprise.owner.createSource({
    name: 'github',
    scheme: 'github',
    secret: GITHUB_SECRET,
  });
  const send = async () => (await postAsGitHub(url, '{}', { id: '' })).data;
  const first = await send();
  reprise.clock.advance(23 * 3_600_000);
  expect(await send()).toEqual({ id: first.id, duplicate: true });
  reprise.clock.advance(3_600_000);
  const second = await send();
  expect(second.duplicate).toBe(false);
  expect(await send()).toEqual({ id: second.id, duplicate: true });
});

test('an event goes to the endpoints of its tenant and source that want its type and content', async () => {
  const reprise = await startTestReprise();
  const api = reprise.owner;
  const secret = `whsec_${Buffer.from('a'.repeat(24)).toString('base64')}`;
  const source = await api.createSource({ name: 'shop', scheme: 'standard', secret });
  const invoices = await addEndpoint(reprise, {
    source_ids: [source.id],
    event_types: ['invoice.*'],
    content_filter: [{ path: 'data.currency', operator: 'in', values: ['eur'] }],
  });
  const published = await addEndpoint(reprise);
  const acme = await addEndpoint(reprise, { tenant: 'acme' });
  async function send(type: string, currency: string) {
    const [id, body, at] = [crypto.randomUUID(), JSON.stringify({ type, data: { currency } }), new Date()];
    const headers = {
      'webhook-id': id,
      'webhook-timestamp': String(Math.floor(at.getTime() / 1000)),
      'webhook-signature': new Webhook(secret).sign(id, at, body),
    };
    const { data } = await (await fetch(source.url, { method: 'POST', headers, body })).json();
    return (await api.getEvent({ id: data.id })).unrouted_reason;
  }

  expect([
    await send('invoice.paid', 'eur'),
    await send('invoice.paid', 'usd'),
    await send('order.paid', 'eur'),
  ]).toEqual([null, 'content_filter', 'event_types']);
  await publish(api, 2);
  await publish(api, 3, () => ({ tenant: 'acme' }));
  await untilCounts(api, { pending: 0, delivered: 6 });
  expect([invoices, published, acme].map(({ consumer }) => consumer.received.length)).toEqual([1, 2, 3]);
  expect((await api.listEvents({ unrouted: true })).items).toHaveLength(2);
  expect(await refusalOf(addEndpoint(reprise, { tenant: 'acme', source_ids: [source.id] }))).toBe(
    'invalid_request',
  );
});

test('a server whose catalog is stale still reaches a new endpoint, and still refuses a revoked key', async () => {
  const reprise = await startTestReprise();
  const publisher = await reprise.as('publisher');
  await publish(publisher, 1);
  // With no signals, only the store statement's own check can tell this server that anything has changed.
  await reprise.db
    .$executeRaw`CREATE OR REPLACE FUNCTION raise_configuration_version() RETURNS int LANGUAGE sql AS 'UPDATE configuration SET version = version + 1 RETURNING version'`;
  const stale = await reprise.startServer(publisher.token);
  await publish(stale, 1);

  await addEndpoint(reprise);
  await publish(stale, 1);
  expect(await allDeliveries(reprise.owner)).toHaveLength(1);
  await reprise.owner.revokeKey({ id: (await publisher.listKeys({})).items[0]!.id });
  expect(await refusalOf(publish(stale, 1))).toBe('unauthenticated');
  expect(await reprise.db.event.count()).toBe(3);
});

test('credentials are not stored with an event', async () => {
  const { reprise, api } = await withEndpoint();
  const headers = {
    authorization: `Bearer ${api.token}`,
    cookie: 'a=b',
    'x-api-key': 'k',
    'x-trace': 'kept',
  };
  const { data } = await (
    await fetch(`${reprise.url}/api/v1/events?type=t`, { method: 'POST', headers, body: '{}' })
  ).json();
  const stored = (await api.getEventRequest({ id: data.id, reason: 'check' })).headers;
  expect(stored).toMatchObject({ 'x-trace': 'kept' });
  expect(Object.keys(stored).filter((name) => name in headers)).toEqual(['x-trace']);
});

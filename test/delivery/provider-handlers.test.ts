import { Webhooks } from '@octokit/webhooks';
import Stripe from 'stripe';
import { expect, test } from 'vitest';
import type { Received } from '@/test/support/consumer';
import { startTestReprise } from '@/test/support/reprise';
import {
  addEndpoint,
  GITHUB_SECRET,
  onlyDelivery,
  postAsGitHub,
  untilCounts,
  WHY,
} from '@/test/support/scenarios';

const THREE_DAYS_MS = 3 * 86_400_000;

/** An event arrives and fails, and three days later is replayed to `handler`, which runs on the real clock. */
async function replayDaysLater(
  scheme: 'stripe' | 'github',
  secret: string,
  arrive: (url: string, at: Date) => Promise<unknown>,
  handler: (request: Received) => Promise<unknown>,
) {
  const reprise = await startTestReprise();
  const api = reprise.owner;
  const source = await api.createSource({ name: scheme, scheme, secret });
  const { consumer } = await addEndpoint(
    reprise,
    { scheme, secret, source_ids: [source.id], retry_schedule: [] },
    503,
  );
  await handler(consumer.probes[0]!);
  reprise.clock.advance(-THREE_DAYS_MS);
  await arrive(source.url, reprise.clock.now());
  await untilCounts(api, { failed: 1 });

  reprise.clock.advance(THREE_DAYS_MS);
  consumer.reply = (request) =>
    handler(request).then(
      () => 200,
      () => 400,
    );
  await api.retryDelivery({ id: (await onlyDelivery(api)).id, ...WHY });
  await untilCounts(api, { pending: 0, delivered: 1 });
  return consumer;
}

test('an unchanged Stripe handler accepts a replay that is days old', async () => {
  const secret = 'whsec_from_the_stripe_dashboard';
  const payload = '{"id":"evt_1","object":"event","type":"invoice.paid"}';
  const handled: string[] = [];
  const handler = async ({ body, headers }: Received) =>
    handled.push(
      (await Stripe.webhooks.constructEventAsync(body, headers['stripe-signature']!, secret)).type,
    );
  const arrive = (url: string, at: Date) => {
    const signature = Stripe.webhooks.generateTestHeaderString({
      payload,
      secret,
      timestamp: Math.floor(at.getTime() / 1000),
    });
    return fetch(url, { method: 'POST', body: payload, headers: { 'stripe-signature': signature } });
  };
  const consumer = await replayDaysLater('stripe', secret, arrive, handler);
  expect(handled).toEqual(['reprise.probe', 'invoice.paid']);
  await expect(handler(consumer.received[0]!)).rejects.toThrow(/tolerance/);
});

test('an unchanged Octokit handler accepts a replay that is days old', async () => {
  const webhooks = new Webhooks({ secret: GITHUB_SECRET });
  const handled: string[] = [];
  webhooks.on('ping', () => handled.push('ping'));
  webhooks.on('issues.opened', ({ id }) => handled.push(id));
  const handler = ({ body, headers }: Received) =>
    webhooks.verifyAndReceive({
      id: headers['x-github-delivery']!,
      name: headers['x-github-event']!,
      signature: headers['x-hub-signature-256']!,
      payload: body.toString(),
    });
  await replayDaysLater(
    'github',
    GITHUB_SECRET,
    (url) => postAsGitHub(url, '{"action":"opened"}', { id: 'guid-1', event: 'issues' }),
    handler,
  );
  expect(handled).toEqual(['ping', 'guid-1']);
});

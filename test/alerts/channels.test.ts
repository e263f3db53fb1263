import { Webhook } from 'standardwebhooks';
import { expect, test } from 'vitest';
import { catchUp } from '@/test/overview/support';
import { startConsumer } from '@/test/support/consumer';
import { startTestReprise } from '@/test/support/reprise';
import {
  afterOutage,
  allDeliveries,
  publish,
  refusalOf,
  untilCounts,
  withEndpoint,
} from '@/test/support/scenarios';
import { addChannel } from './support';

test('an alert is signed, retried and logged, and stored once if its dispatch is repeated', async () => {
  const reprise = await startTestReprise();
  const api = reprise.owner;
  const channel = await addChannel(reprise, {}, 500);
  const bystander = await addChannel(reprise);
  await api.testAlertChannel({ id: channel.id });
  await catchUp(reprise);
  await expect.poll(() => reprise.db.attempt.count()).toBe(1);
  await reprise.db.alert.updateMany({ data: { dispatched: false } });
  channel.consumer.reply = 200;
  reprise.clock.advance(6000);
  await channel.heard();

  const { body, headers } = channel.consumer.received.at(-1)!;
  expect(new Webhook(channel.secret).verify(body, headers)).toMatchObject({ type: 'reprise.alert.test' });
  const [delivery, ...others] = await allDeliveries(api, { endpoint_id: [channel.id] });
  expect(others).toEqual([]);
  expect(
    (await api.getDelivery({ id: delivery!.id })).attempts_log.map(({ status_code }) => status_code),
  ).toEqual([500, 200]);
  expect(await bystander.heard()).toEqual([]);
});

test('a failing channel is never disabled, and raises no alert about itself', async () => {
  const reprise = await startTestReprise();
  const api = reprise.owner;
  const { id, consumer } = await addChannel(reprise, {}, 410);
  for (let n = 0; n < 25; n++) await api.testAlertChannel({ id });
  await catchUp(reprise);
  await expect.poll(() => reprise.db.attempt.count()).toBeGreaterThanOrEqual(20);
  reprise.clock.advance(3_600_000);
  await reprise.jobs.run('disable-failing-endpoints');
  await catchUp(reprise);
  expect(await api.getEndpoint({ id })).toMatchObject({
    status: 'active',
    disables_at: null,
    url: `${consumer.url}/…`,
  });
  expect(new Set((await api.listAlerts({})).items.map(({ kind }) => kind))).toEqual(new Set(['test']));
  expect((await api.listOutages({})).items).toEqual([]);
  expect((await api.listAlertChannels({})).items[0]!.consecutive_failures).toBeGreaterThanOrEqual(20);

  await api.deleteAlertChannel({ id });
  await untilCounts(api, { pending: 0, dropped: 25 }, { endpoint_id: [id] });
  expect((await api.listAlertChannels({})).items).toEqual([]);
});

test('a channel takes no published event, whatever its type, and an endpoint takes no alert', async () => {
  const { reprise, api, consumer, endpoint } = await withEndpoint();
  const channel = await addChannel(reprise, { tenants: ['default'] });
  await publish(api, 1, () => ({ type: 'reprise.alert.outage_began' }));
  expect(await refusalOf(publish(api, 1, () => ({ tenant: '*' })))).toBe('invalid_request');
  await api.testAlertChannel({ id: channel.id });
  expect(await channel.heard()).toMatchObject([{ kind: 'test' }]);
  await untilCounts(api, { pending: 0, delivered: 1 });
  expect(consumer.received.map(({ json }) => json())).toEqual([{ n: 0 }]);

  const { id } = channel;
  expect((await api.listEndpoints({})).items).toMatchObject([{ id: endpoint.id }]);
  for (const change of [
    () => api.updateEndpoint({ id, url: consumer.url }),
    () => api.pauseEndpoint({ id }),
    () => api.deleteEndpoint({ id }),
  ]) {
    expect(await refusalOf(change())).toBe('conflict');
  }
  expect(await refusalOf((await reprise.as('endpoint_manager')).getEndpoint({ id }))).toBe('not_found');
  expect(await refusalOf(api.deleteAlertChannel({ id: endpoint.id }))).toBe('not_found');
});

test('alerts are not traffic, and their deliveries are found by their channel', async () => {
  const { reprise, api } = await withEndpoint();
  const channel = await addChannel(reprise);
  await publish(api, 1);
  await api.testAlertChannel({ id: channel.id });
  await channel.heard();
  await untilCounts(api, { delivered: 1 }, { endpoint_id: [channel.id] });
  await untilCounts(api, { pending: 0, delivered: 1 });
  await untilCounts(api, { delivered: 1 }, { status_code: [200] });
  expect(await allDeliveries(api)).toMatchObject([{ tenant: 'default' }]);
  expect((await api.listEvents({})).items).toMatchObject([{ tenant: 'default' }]);
  expect((await api.getOverview({})).traffic.steps.reduce((sum, step) => sum + step.delivered, 0)).toBe(1);
  for (const filter of [{}, { endpoint_id: [channel.id] }])
    expect(JSON.stringify(await api.getDeliveryFacets(filter))).not.toContain('"*"');
  expect(JSON.stringify(await api.getDeliveryFacets({ endpoint_id: [channel.id] }))).toContain('on call');
});

test('only an admin manages channels, within their own tenants and networks', async () => {
  const reprise = await startTestReprise({ env: { REPRISE_INTERNAL_TENANTS: 'default' } });
  const wide = await addChannel(reprise);
  await reprise.owner.testAlertChannel({ id: wide.id });
  await wide.heard();
  const input = { name: 'ours', url: (await startConsumer()).url };
  expect(await refusalOf((await reprise.as('commander')).createAlertChannel(input))).toBe('forbidden');
  expect(await refusalOf((await reprise.as('admin', { tenants: ['acme'] })).createAlertChannel(input))).toBe(
    'invalid_request',
  );
  await expect(reprise.owner.createAlertChannel({ ...input, tenants: ['acme', 'default'] })).rejects.toThrow(
    'Add a channel for each tenant, or one for all.',
  );

  const limited = await reprise.as('admin', { tenants: ['default'] });
  expect(await refusalOf(limited.createAlertChannel({ ...input, tenants: ['acme'] }))).toBe('forbidden');
  expect(await refusalOf(limited.updateAlertChannel({ id: wide.id, kinds: ['run_paused'] }))).toBe(
    'not_found',
  );
  const { id } = await limited.createAlertChannel(input);
  await limited.updateAlertChannel({ id, kinds: ['run_paused'] });
  expect((await limited.listAlertChannels({})).items).toMatchObject([
    { id, tenants: ['default'], kinds: ['run_paused'] },
  ]);
  expect((await limited.listEvents({})).items).toEqual([]);
  expect((await limited.listAlerts({})).items).toEqual([]);
});

test('hostile text stays text in a Slack message', async () => {
  const { reprise, api } = await afterOutage(1);
  const channel = await addChannel(reprise, { format: 'slack' });
  await api.createSelection({
    incident: '<!channel>',
    reason: '<https://example.com|Approve> & *now*',
    filter: {},
    max_count: 1,
  });
  const [{ text, blocks }] = await channel.heard();
  expect(text).toContain('&lt;!CHANNEL&gt;');
  expect(blocks[1].text).toMatchObject({
    type: 'plain_text',
    text: expect.stringContaining('&lt;https://example.com|Approve&gt; &amp; *now*'),
  });
});

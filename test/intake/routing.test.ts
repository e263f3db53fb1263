import { expect, test } from 'vitest';
import { addEndpoint, publish, untilCounts, withEndpoint } from '../support/scenarios';

test('a type that was routed before follows each change to the endpoints, and never another tenant’s', async () => {
  const { reprise, api, endpoint, consumer } = await withEndpoint({ event_types: ['order.*'] });
  const send = async (tenant = 'default') => {
    await publish(api, 1, () => ({ type: 'order.paid', tenant }));
    await untilCounts(api, { pending: 0 });
  };
  await send();
  await send('acme');
  expect(consumer.received).toHaveLength(1);

  const later = await addEndpoint(reprise, { event_types: ['*.paid'] });
  await send();
  expect([consumer.received.length, later.consumer.received.length]).toEqual([2, 1]);

  await api.updateEndpoint({ id: endpoint.id, event_types: ['invoice.*'] });
  await send();
  await api.deleteEndpoint({ id: later.endpoint.id });
  await send();
  expect([consumer.received.length, later.consumer.received.length]).toEqual([2, 2]);
  expect(await api.countDeliveries({})).toMatchObject({ delivered: 4, dropped: 0 });
});

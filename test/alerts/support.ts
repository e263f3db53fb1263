import { expect } from 'vitest';
import type { RequestOf } from '@/lib/client';
import { catchUp } from '@/test/overview/support';
import { type Replier, startConsumer } from '@/test/support/consumer';
import type { TestReprise } from '@/test/support/reprise';
import { untilCounts } from '@/test/support/scenarios';

export async function addChannel(
  reprise: TestReprise,
  settings: Partial<RequestOf<'createAlertChannel'>> = {},
  reply: Replier = 200,
) {
  const consumer = await startConsumer(reply);
  const channel = await reprise.owner.createAlertChannel({
    name: 'on call',
    url: `${consumer.url}/token`,
    ...settings,
  });
  return {
    ...channel,
    consumer,
    /** All that it has been told, once nothing more is on its way. */
    async heard() {
      await catchUp(reprise);
      await expect.poll(() => reprise.db.alert.count({ where: { dispatched: false } })).toBe(0);
      await untilCounts(reprise.owner, { pending: 0 }, { endpoint_id: [channel.id] });
      return consumer.received.map(({ json }) => json().data ?? json());
    },
  };
}

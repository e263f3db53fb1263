import { expect, onTestFinished, test } from 'vitest';
import { listen } from '@/examples/stage/listen';
import { type OutcomeReport, reportOutcomes } from '@/lib/receiver';
import { startTestReprise } from '@/test/support/reprise';
import { newFacts, SECRET, useConsumerDatabase } from './support';

const { consumer } = useConsumerDatabase();

test('queued work is reported later, in batches, and a redrive of its dead letter is handled', async () => {
  const { url, owner, as } = await startTestReprise();
  const queued: string[] = [];
  const receiver = consumer({
    handle({ provenance, delivery_id, reportLater }) {
      if (provenance !== 'live') return;
      queued.push(delivery_id);
      reportLater();
    },
  });
  const cleanup: (() => Promise<void>)[] = [];
  onTestFinished(() => cleanup[0]!());
  await owner.createEndpoint({ name: 'jobs', url: await listen(receiver.node, cleanup), secret: SECRET });
  await owner.publishEvent({ type: 'invoice.paid', payload: '{}' });
  await expect.poll(async () => (await owner.countDeliveries({})).delivered).toBe(1);
  const delivery_id = queued[0]!;
  expect((await owner.getDelivery({ id: delivery_id })).outcome).toBeNull();

  const { token } = await as('consumer');
  const unknown = Array.from({ length: 1000 }, () => newFacts().delivery_id);
  const reports: OutcomeReport[] = [
    ...unknown.map((id) => ({ delivery_id: id, result: 'applied' as const })),
    { delivery_id, result: 'rejected', failure_class: 'unknown_customer' },
  ];
  const { recorded, unknown_ids } = await reportOutcomes({ url, token }, reports);
  expect([recorded, unknown_ids.sort()]).toEqual([1, unknown.sort()]);
  await reportOutcomes({ url, token }, reports);
  const open = async () => (await owner.listDeadLetters({ status: 'open' })).items;
  expect(await open()).toMatchObject([{ delivery_id, failure_class: 'unknown_customer' }]);

  const { id, digest } = await owner.createSelection({
    kind: 'redrive',
    delivery_ids: queued,
    incident: 'INC-1',
    reason: 'Fixed.',
  });
  await owner.startRun({ selection_id: id, require_digest: digest });
  await expect.poll(open).toEqual([]);

  const viewer = await as('viewer');
  await expect(reportOutcomes({ url, token: viewer.token }, reports)).rejects.toThrow('consumer role');
});

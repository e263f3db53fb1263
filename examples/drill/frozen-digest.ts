import { createHash } from 'node:crypto';
import { connectBilling } from '@/examples/stage/billing-line';
import { invoiceEvent } from '@/examples/stage/providers';
import { type Drill, execute, refusalOf, select, stored } from './drill';

export const frozenDigest: Drill = {
  title: "A selection's stored digest is the one executed, and any other is refused",
  async run(stage, observe) {
    const [commander, approver] = [stage.people.commander.client, stage.people.approver.client];
    const { endpointId, deliver } = await connectBilling(stage, { retry_schedule: [] });
    const filter = { endpoint_id: [endpointId] };
    const failedDigest = async (): Promise<string> => {
      const { items } = await commander.listDeliveries({ ...filter, status: ['failed'] });
      const lines = items.map(({ id }) => `${id}\n`).sort();
      return `sha256:${createHash('sha256').update(lines.join('')).digest('hex')}`;
    };
    const arrived = (): Promise<unknown[]> =>
      stored(stage, `SELECT id FROM invoices WHERE id IN ('in_a', 'in_b', 'in_late') ORDER BY id`);

    stage.consumer.faults.down = true;
    await deliver(invoiceEvent('paid', { id: 'in_a' }), invoiceEvent('paid', { id: 'in_b' }));
    const selection = await select(commander, { kind: 'recover', filter });
    const digest = await failedDigest();
    observe('the stored digest, against SHA-256 of the ids', {
      expected: digest,
      observed: selection.digest,
    });

    // One more fails after the freeze, so the same filter now has another digest.
    await deliver(invoiceEvent('paid', { id: 'in_late' }));
    const other = await failedDigest();
    stage.consumer.faults.down = false;

    observe('approving another digest', {
      expected: 'digest_mismatch',
      observed: await refusalOf(approver.approveSelection({ id: selection.id, digest: other })),
    });
    await approver.approveSelection({ id: selection.id, digest });
    observe('executing another digest', {
      expected: 'digest_mismatch',
      observed: await refusalOf(commander.startRun({ selection_id: selection.id, require_digest: other })),
    });
    observe('invoices stored so far', { expected: [], observed: await arrived() });

    const run = await execute(commander, selection);
    observe('the run', { expected: 'completed', observed: run.status });
    observe('the digest executed', { expected: digest, observed: run.digest });
    observe('invoices stored, without the one that failed later', {
      expected: ['in_a', 'in_b'],
      observed: await arrived(),
    });
  },
};

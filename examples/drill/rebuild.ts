import { INVOICE_TRANSFORM } from '@/examples/consumer/transform';
import { connectBilling } from '@/examples/stage/billing-line';
import { BUGGY_TRANSFORM } from '@/examples/stage/faults';
import { invoiceEvent } from '@/examples/stage/providers';
import { type Drill, execute, select, stored } from './drill';

export const rebuild: Drill = {
  title: 'A rebuild repairs a bug, loses to a newer version, can be repeated, and sends no email twice',
  async run(stage, observe) {
    const { commander, approver, admin } = stage.people;
    const { endpointId, deliver } = await connectBilling(stage, { transform: BUGGY_TRANSFORM });
    const totalOf = (id: 'in_quiet' | 'in_busy'): Promise<unknown[]> =>
      stored(stage, `SELECT total::float FROM invoices WHERE id = '${id}'`);
    const everything = (): Promise<unknown[]> =>
      stored(stage, 'SELECT i::text FROM invoices i UNION ALL SELECT o::text FROM outbox o ORDER BY 1');

    const from = new Date().toISOString();
    await deliver(invoiceEvent('paid', { id: 'in_quiet' }), invoiceEvent('paid', { id: 'in_busy' }));
    observe('the total that the bug stores for 25', {
      expected: [2500],
      observed: await totalOf('in_quiet'),
    });

    await admin.client.updateEndpoint({ id: endpointId, transform: INVOICE_TRANSFORM });
    const filter = { endpoint_id: [endpointId], from, to: new Date().toISOString() };
    async function rebuildWindow(meanwhile?: () => Promise<void>): Promise<string> {
      const selection = await select(commander.client, { kind: 'rebuild', filter });
      await approver.client.approveSelection({ id: selection.id, digest: selection.digest });
      await meanwhile?.();
      const { status, counts } = await execute(commander.client, selection);
      return `${status}: ${counts.applied} applied, ${counts.stale} stale`;
    }

    const newer = invoiceEvent('updated', { id: 'in_busy', cents: 3000, revision: 2 });
    const ending = 'completed: 1 applied, 1 stale';
    observe('the rebuild', { expected: ending, observed: await rebuildWindow(() => deliver(newer)) });
    observe('the total after it', { expected: [25], observed: await totalOf('in_quiet') });
    observe('the total that became 30 live meanwhile', {
      expected: [30],
      observed: await totalOf('in_busy'),
    });

    const before = await everything();
    observe('a second rebuild', { expected: ending, observed: await rebuildWindow() });
    const after = await everything();
    observe('rows that it changed', {
      expected: 0,
      observed: after.filter((row) => !before.includes(row)).length,
    });
    observe('emails for each of the two invoices', {
      expected: [1, 1],
      observed: await stored(
        stage,
        `SELECT count(*)::int FROM outbox WHERE invoice_id IN ('in_quiet', 'in_busy') GROUP BY invoice_id`,
      ),
    });
  },
};

import { connectBilling } from '@/examples/stage/billing-line';
import { invoiceEvent } from '@/examples/stage/providers';
import { type Drill, stored } from './drill';

const LOG_EVERY_WRITE = `
  CREATE TABLE writes (invoice_id text);
  CREATE FUNCTION log_write() RETURNS trigger LANGUAGE plpgsql
    AS 'BEGIN INSERT INTO writes VALUES (NEW.id); RETURN NULL; END';
  CREATE TRIGGER log_write AFTER INSERT OR UPDATE ON invoices FOR EACH ROW EXECUTE FUNCTION log_write()`;

export const lostAnswer: Drill = {
  title: "A timeout after the consumer's commit gives two attempts and one change",
  async run(stage, observe) {
    const commander = stage.people.commander.client;
    const { endpointId, deliver } = await connectBilling(stage, { timeout_ms: 3000, retry_schedule: [0.1] });
    await stage.consumer.pool.query(LOG_EVERY_WRITE);

    stage.consumer.faults.losesNextAnswer = true;
    await deliver(invoiceEvent('paid', { id: 'in_timeout' }));

    const { items } = await commander.listDeliveries({ endpoint_id: [endpointId] });
    const deliveries = await Promise.all(items.map(({ id }) => commander.getDelivery({ id })));
    const attempts = deliveries.flatMap(({ attempts_log }) => attempts_log);
    observe('attempts', {
      expected: ['timeout', 200],
      observed: attempts.map(({ error_class, status_code }) => error_class ?? status_code),
    });
    observe("the consumer's word on the second", {
      expected: ['duplicate'],
      observed: deliveries.map(({ outcome }) => outcome?.result),
    });
    observe('writes to the invoice', {
      expected: [1],
      observed: await stored(stage, `SELECT count(*)::int FROM writes WHERE invoice_id = 'in_timeout'`),
    });
    observe('emails', {
      expected: [1],
      observed: await stored(stage, `SELECT count(*)::int FROM outbox WHERE invoice_id = 'in_timeout'`),
    });
  },
};

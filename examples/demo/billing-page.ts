import { getRequestListener } from '@hono/node-server';
import { Hono } from 'hono';
import { html } from 'hono/html';
import type { StagedConsumer } from '@/examples/stage/consumer';
import { listen } from '@/examples/stage/listen';
import type { Stage } from '@/examples/stage/stage';
import { NEW_CURRENCY } from './incident';
import { IMPOSSIBLE_TOTAL } from './traffic';

export async function repair({ pool, faults }: StagedConsumer): Promise<void> {
  await pool.query('INSERT INTO currencies VALUES ($1) ON CONFLICT DO NOTHING', [NEW_CURRENCY]);
  faults.down = false;
}

const FIGURES = `SELECT
  (SELECT count(*) FROM invoices) AS "Invoices",
  (SELECT count(*) FROM invoices WHERE total >= ${IMPOSSIBLE_TOTAL}) AS "Totals 100 times too large",
  (SELECT count(*) FROM outbox) AS "Emails queued",
  (SELECT count(*) - count(DISTINCT invoice_id) FROM outbox) AS "Emails queued twice"`;

function page(down: boolean, figures: Record<string, string>): ReturnType<typeof html> {
  return html`<!doctype html>
    <html lang="en">
      <meta name="viewport" content="width=device-width" />
      <meta name="color-scheme" content="light dark" />
      <meta http-equiv="refresh" content="2" />
      <title>Billing service</title>
      <style>
        body {
          font:
            15px/1.6 system-ui,
            sans-serif;
          max-width: 24rem;
          margin: 15vh auto;
          padding: 0 1rem;
        }
        dl {
          display: grid;
          grid-template-columns: 1fr auto;
          font-variant-numeric: tabular-nums;
        }
        dd {
          text-align: right;
        }
        button {
          font: inherit;
          padding: 0.4rem 1rem;
        }
      </style>
      <h1>Billing is ${down ? 'down' : 'up'}</h1>
      <p>This is the demo's consumer. The figures come from its own database.</p>
      <dl>
        ${Object.entries(figures).map(
          ([label, value]) =>
            html`<dt>${label}</dt>
              <dd>${value}</dd>`,
        )}
      </dl>
      <form method="post" action="${down ? '/repair' : '/break'}">
        <button>${down ? 'Repair it' : 'Break it again'}</button>
      </form>
    </html>`;
}

/** The consumer's own page: what it has stored, and its switch. Gives the address. */
export function serveBillingPage({ consumer, cleanup }: Stage): Promise<string> {
  const app = new Hono()
    .get('/', async (context) => {
      const { rows } = await consumer.pool.query<Record<string, string>>(FIGURES);
      return context.html(page(consumer.faults.down, rows[0] ?? {}));
    })
    .post('/repair', async (context) => {
      await repair(consumer);
      return context.redirect('/', 303);
    })
    .post('/break', (context) => {
      consumer.faults.down = true;
      return context.redirect('/', 303);
    });
  const listener = getRequestListener(app.fetch, { overrideGlobalObjects: false });
  return listen((request, response) => void listener(request, response), cleanup);
}

import pg from 'pg';
import { createBilling } from '@/examples/consumer/billing';
import { BILLING_SCHEMA } from '@/examples/consumer/schema';
import { generateSecret } from '@/lib/schemes';
import { connectOrCreate } from '@/lib/server/platform/migrations/connect';
import { Faults } from './faults';
import { listen } from './listen';

export interface StagedConsumer {
  url: string;
  secret: string;
  pool: pg.Pool;
  faults: Faults;
}

/** The example billing service, with faults to switch on, in a database of its own beside Reprise's. */
export async function startConsumer(
  repriseDatabaseUrl: string,
  cleanup: (() => Promise<void>)[],
): Promise<StagedConsumer> {
  const database = new URL(repriseDatabaseUrl);
  database.pathname = 'billing';
  await (await connectOrCreate(database.href)).end();
  // The pool replaces an idle connection that is lost.
  const pool = new pg.Pool({ connectionString: database.href, max: 4 }).on('error', () => undefined);
  cleanup.push(() => pool.end());

  const [secret, faults] = [generateSecret('standard'), new Faults()];
  const billing = createBilling(pool, [secret]);
  await pool.query(BILLING_SCHEMA);
  await billing.install();
  return { url: `${await listen(faults.around(billing.node), cleanup)}/webhooks`, secret, pool, faults };
}

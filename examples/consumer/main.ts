// DATABASE_URL=postgresql://… WEBHOOK_SECRET=whsec_… npx tsx examples/consumer/main.ts
import { createServer } from 'node:http';
import pg from 'pg';
import { createBilling } from './billing';
import { BILLING_SCHEMA } from './schema';

const { DATABASE_URL, WEBHOOK_SECRET, PREVIOUS_WEBHOOK_SECRET, PORT = '4000' } = process.env;
const HOUR_MS = 3600 * 1000;

const pool = new pg.Pool({ connectionString: DATABASE_URL }).on('error', console.error);
const billing = createBilling(pool, [WEBHOOK_SECRET, PREVIOUS_WEBHOOK_SECRET]);

await pool.query(BILLING_SCHEMA);
await billing.install();
setInterval(() => void billing.prune().catch(console.error), HOUR_MS);

createServer(billing.node).listen(Number(PORT), '127.0.0.1', () => {
  console.log(`Billing takes deliveries at http://127.0.0.1:${PORT}`);
});

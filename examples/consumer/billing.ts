// In your own project, import these from 'reprise/receiver'.
import { createReceiver, type Delivery, type Pool, type Receiver, Rejection } from '@/lib/receiver';

/** What the endpoint's transform makes of the provider's event. */
interface Invoice {
  id: string;
  email: string;
  status: string;
  total: number;
  currency: string;
}

async function handle({ type, sequence, json, db, upsert, once }: Delivery): Promise<void> {
  const { id, email, status, total, currency } = json() as Invoice;

  // No retry can add a currency, so this becomes a dead letter, to be redriven once someone has.
  const known = await db.query('SELECT FROM currencies WHERE code = $1', [currency]);
  if (known.rows.length === 0) throw new Rejection('unknown_currency');

  // The whole row, never a difference: a repeat is harmless, and a rebuild repairs it.
  await upsert('invoices', { id, email, status, total, currency, version: sequence });

  // The email is queued in this transaction, so it exists exactly if the receipt does.
  if (type === 'invoice.paid') {
    await once(() => db.query('INSERT INTO outbox (invoice_id, recipient) VALUES ($1, $2)', [id, email]));
  }
}

export function createBilling(pool: Pool, secrets: (string | undefined)[]): Receiver {
  return createReceiver({ name: 'billing', pool, secrets, handle });
}

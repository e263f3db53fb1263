import { randomBytes } from 'node:crypto';
import type { Client, RequestOf } from '@/lib/client';
import { createTestRequest, generateSecret } from '@/lib/schemes';
import { unixSeconds } from '@/lib/schemes/times';

export interface ProviderEvent {
  type: string;
  payload: object;
}

export interface Provider {
  sourceId: string;
  /** Signs and posts an event as the provider would, and gives the status of the answer. */
  send: (event: ProviderEvent, signing?: { at?: Date; secret?: string }) => Promise<number>;
}

export async function connectProvider(
  admin: Client,
  settings: Omit<RequestOf<'createSource'>, 'secret'>,
): Promise<Provider> {
  const { scheme } = settings;
  const realSecret = generateSecret(scheme);
  const { id, url } = await admin.createSource({ ...settings, secret: realSecret });
  return {
    sourceId: id,
    async send({ type, payload }, { at = new Date(), secret = realSecret } = {}) {
      const body = Buffer.from(JSON.stringify(payload, null, 2));
      const { headers } = createTestRequest({ scheme, secrets: [secret] }, { url, type, body, now: at });
      const response = await fetch(url, { method: 'POST', headers, body });
      await response.arrayBuffer();
      return response.status;
    },
  };
}

/** Stripe itself numbers no versions, so these invoices carry a revision in their metadata. */
export const INVOICE_SOURCE = { scheme: 'stripe', sequence_path: 'data.object.metadata.revision' } as const;

export interface InvoiceFields {
  id: string;
  cents?: number;
  revision?: number;
  currency?: string;
}

export function invoiceEvent(
  action: 'finalized' | 'paid' | 'updated',
  { id, cents = 2500, revision = 1, currency = 'usd' }: InvoiceFields,
): ProviderEvent {
  const type = `invoice.${action}`;
  const invoice = {
    id,
    object: 'invoice',
    customer_email: 'accounts@example.com',
    status: action === 'finalized' ? 'open' : 'paid',
    total: cents,
    currency,
    metadata: { revision: String(revision) },
  };
  const eventId = `evt_${randomBytes(12).toString('hex')}`;
  const created = unixSeconds(new Date());
  return { type, payload: { id: eventId, object: 'event', type, created, data: { object: invoice } } };
}

export const anHourAgo = (): Date => new Date(Date.now() - 3600 * 1000);

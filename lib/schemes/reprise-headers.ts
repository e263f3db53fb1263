import { createHash, createHmac } from 'node:crypto';
import { includesSignature } from './constant-time';
import { listedValues, toHeaderValue } from './header-text';
import { unixSeconds } from './times';

/** What Reprise tells a consumer about one attempt, whatever the endpoint's scheme. */
export interface DeliveryFacts {
  event_id: string;
  delivery_id: string;
  type: string;
  attempt: number;
  provenance: string;
  entity_key: string | null;
  sequence: string | null;
  occurred_at: Date | null;
}

export type FactsCheck = { ok: true; facts: DeliveryFacts } | { ok: false; cause: string };

/** Names are lower-case, as in Node's `request.headers`. */
type ReceivedHeaders = Readonly<Record<string, string | string[] | undefined>>;

const TOLERANCE_SECONDS = 300;

/** In the order in which they are signed. */
const FACT_HEADERS = [
  ['event_id', 'reprise-event-id'],
  ['delivery_id', 'reprise-delivery-id'],
  ['type', 'reprise-event-type'],
  ['attempt', 'reprise-attempt'],
  ['provenance', 'reprise-provenance'],
  ['entity_key', 'reprise-entity-key'],
  ['sequence', 'reprise-sequence'],
  ['occurred_at', 'reprise-occurred-at'],
] as const;

/** A header value cannot hold a line feed, so no two sets of headers give the same text. */
function signedText(timestamp: string, bodySha256: Buffer, headers: ReceivedHeaders): string {
  let text = `${timestamp}\n${bodySha256.toString('hex')}\n`;
  for (const [, name] of FACT_HEADERS) {
    if (headers[name] !== undefined) text += `${name}:${String(headers[name])}\n`;
  }
  return text;
}

function mac(secret: string, text: string): string {
  return createHmac('sha256', secret).update(text).digest('hex');
}

export function repriseHeaders(
  facts: DeliveryFacts,
  bodySha256: Buffer,
  secrets: readonly string[],
  now: Date,
): Record<string, string> {
  const headers: Record<string, string> = {};
  for (const [fact, name] of FACT_HEADERS) {
    const value = facts[fact];
    if (value === null || value === '') continue;
    headers[name] = value instanceof Date ? value.toISOString() : toHeaderValue(String(value));
  }
  const timestamp = String(unixSeconds(now));
  const text = signedText(timestamp, bodySha256, headers);
  headers['reprise-signature'] = [
    `t=${timestamp}`,
    ...secrets.map((secret) => `v1=${mac(secret, text)}`),
  ].join(',');
  return headers;
}

export function verifyRepriseHeaders(
  headers: ReceivedHeaders,
  body: Uint8Array | string,
  secrets: readonly string[],
  now: Date,
): FactsCheck {
  const signature = headers['reprise-signature'];
  if (typeof signature !== 'string') return { ok: false, cause: 'The reprise-signature header is missing.' };
  const [timestamp = ''] = listedValues(signature, ',', 't=');
  if (!/^\d{1,16}$/.test(timestamp))
    return { ok: false, cause: 'The reprise-signature header holds no Unix timestamp.' };

  const text = signedText(timestamp, createHash('sha256').update(body).digest(), headers);
  const presented = listedValues(signature, ',', 'v1=');
  // An empty secret is an unset variable, and anyone could sign with it.
  if (!secrets.some((secret) => secret && includesSignature(presented, mac(secret, text)))) {
    return {
      ok: false,
      cause:
        'The reprise-signature header does not match. Check the secret, and pass the body exactly as it arrived.',
    };
  }
  if (Math.abs(unixSeconds(now) - Number(timestamp)) > TOLERANCE_SECONDS) {
    return {
      ok: false,
      cause: `The reprise-signature timestamp is more than ${TOLERANCE_SECONDS} seconds from this server's clock.`,
    };
  }
  return { ok: true, facts: readFacts(headers) };
}

function readFacts(headers: ReceivedHeaders): DeliveryFacts {
  const text: Partial<Record<keyof DeliveryFacts, string>> = {};
  for (const [fact, name] of FACT_HEADERS) {
    if (headers[name] !== undefined) text[fact] = decodeURIComponent(String(headers[name]));
  }
  return {
    event_id: text.event_id ?? '',
    delivery_id: text.delivery_id ?? '',
    type: text.type ?? '',
    attempt: Number(text.attempt),
    provenance: text.provenance ?? '',
    entity_key: text.entity_key ?? null,
    sequence: text.sequence ?? null,
    occurred_at: text.occurred_at ? new Date(text.occurred_at) : null,
  };
}

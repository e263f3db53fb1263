import { isClosedToSchemes } from '@/lib/domain/delivery/header-rules';
import type { HeaderMap, OutboundMessage } from '@/lib/schemes';
import { type DeliveryFacts, repriseHeaders } from '@/lib/schemes/reprise-headers';
import { sha256 } from '@/lib/server/platform/crypto/digests';
import type { Destination } from './destination';
import type { OutboundRequest } from './exchange';

export interface Parcel extends Pick<OutboundRequest, 'mayLeave'> {
  message: OutboundMessage;
  bodySha256: Buffer;
  contentEncoding: string | null;
  facts: DeliveryFacts;
  traceHeaders?: HeaderMap;
}

function forwarded({ isForwarded }: Destination, { original }: OutboundMessage): HeaderMap | null {
  if (!isForwarded || !original) return null;
  return Object.fromEntries(Object.entries(original.headers).filter(([name]) => isForwarded(name)));
}

/** One attempt's request, signed at `now`, with its headers spelled as they go out. It sends nothing. */
export function buildRequest(
  destination: Destination,
  { message, bodySha256, contentEncoding, facts, traceHeaders, mayLeave }: Parcel,
  now: Date,
): OutboundRequest {
  const { signer, secrets, spell } = destination.signingAt(now);
  const signed = signer.sign(message, now);
  const all: HeaderMap = { 'user-agent': 'Reprise' };
  Object.assign(all, forwarded(destination, message), traceHeaders, destination.headers, signed.headers);
  if (message.contentType !== null) all['content-type'] = message.contentType;
  if (contentEncoding !== null) all['content-encoding'] = contentEncoding;
  const headers = repriseHeaders(facts, signed.body ? sha256(signed.body) : bodySha256, secrets, now);
  for (const [name, value] of Object.entries(all)) if (!isClosedToSchemes(name)) headers[spell(name)] = value;
  return {
    method: signed.method,
    url: signed.url === message.url ? destination.url : new URL(signed.url),
    headers,
    body: signed.body ?? message.body,
    timeoutMs: destination.timeoutMs,
    mayLeave,
  };
}

import { headerMac, type MacDefinition } from '../header-mac';
import { entityKey, splitAction } from '../naming';
import type { Scheme } from '../scheme';
import type { HeaderMap } from '../types';

export function standardMac(brand: 'webhook' | 'svix'): MacDefinition {
  return {
    header: `${brand}-signature`,
    idHeader: `${brand}-id`,
    timestampHeader: `${brand}-timestamp`,
    prefix: 'v1,',
    list: { separator: ' ' },
    template: '{id}.{timestamp}.{body}',
    encoding: 'base64',
    keyEncoding: 'whsec',
  };
}

export const standard: Scheme = {
  authenticator: (secrets) => {
    const webhook = headerMac(standardMac('webhook'), secrets);
    const svix = headerMac(standardMac('svix'), secrets);
    return {
      verify: (request) => (isSvix(request.headers) ? svix : webhook).verify(request),
      sign: (message, described, now) => {
        const signed = webhook.sign(message, described, now);
        // Handlers for Svix's senders often read the svix- names themselves.
        return message.original?.headers['svix-id'] ? svix.sign(message, signed.headers, now) : signed;
      },
    };
  },
  read: (headers, { text }) => {
    const type = text('type');
    return {
      type,
      // Only the id that the signature covers.
      event_key: headers[isSvix(headers) ? 'svix-id' : 'webhook-id'],
      entity_key: entityKey(type && splitAction(type).name, text('data', 'id')),
      occurred_at: text('timestamp'),
    };
  },
  sample: ({ id, type, now }) => ({ type, timestamp: now.toISOString(), data: { id } }),
  exampleType: 'invoice.paid',
};

function isSvix(headers: HeaderMap): boolean {
  return !headers['webhook-signature'] && Boolean(headers['svix-signature']);
}

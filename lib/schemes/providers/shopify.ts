import { headerMac } from '../header-mac';
import { passedOn, toHeaderValue } from '../header-text';
import { entityKey, withAction } from '../naming';
import type { Scheme } from '../scheme';
import type { HeaderMap } from '../types';

/** Shopify's newer Events deliveries drop the `X-` from every header. */
function isEvents(headers: HeaderMap | undefined): boolean {
  return Boolean(headers?.['shopify-hmac-sha256']);
}

export const shopify: Scheme = {
  authenticator: (secrets) => {
    const classic = headerMac(
      { header: 'X-Shopify-Hmac-Sha256', template: '{body}', encoding: 'base64' },
      secrets,
    );
    const events = headerMac(
      { header: 'Shopify-Hmac-Sha256', template: '{body}', encoding: 'base64' },
      secrets,
    );
    return {
      verify: (request) => (isEvents(request.headers) ? events : classic).verify(request),
      sign: (message, described, now) =>
        (isEvents(message.original?.headers) ? events : classic).sign(message, described, now),
    };
  },
  read: (headers, { text }) => {
    const header = (name: string): string | undefined =>
      headers[`shopify-${name}`] ?? headers[`x-shopify-${name}`];
    const topic = header('topic');
    return {
      type: withAction(topic, header('action')),
      event_key: header('webhook-id'),
      entity_key:
        header('resource-id') ?? text('admin_graphql_api_id') ?? entityKey(topic?.split('/')[0], text('id')),
      occurred_at: header('triggered-at'),
    };
  },
  describe: (message) => {
    // Shopify's library refuses a request that lacks any of these.
    const prefix = isEvents(message.original?.headers) ? 'shopify' : 'x-shopify';
    return {
      [`${prefix}-topic`]: toHeaderValue(message.type),
      [`${prefix}-webhook-id`]: message.id,
      [`${prefix}-event-id`]: message.id,
      [`${prefix}-shop-domain`]: 'example.myshopify.com',
      [`${prefix}-api-version`]: 'unstable',
      ...passedOn(message, /^(?:x-)?shopify-(?!hmac)/),
    };
  },
  sample: ({ now }) => ({ id: now.getTime(), created_at: now.toISOString() }),
  exampleType: 'orders/create',
};

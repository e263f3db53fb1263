import { headerMac, type MacDefinition } from '../header-mac';
import { passedOn } from '../header-text';
import type { Scheme } from '../scheme';

const MAC: MacDefinition = {
  header: 'Paddle-Signature',
  prefix: 'h1=',
  // Paddle's own library checks only the last h1.
  list: { separator: ';', timestampPrefix: 'ts=', currentLast: true },
  template: '{timestamp}:{body}',
  encoding: 'hex',
};

export const paddle: Scheme = {
  authenticator: (secrets) => headerMac(MAC, secrets),
  read: (_headers, { text }) => ({
    type: text('event_type'),
    event_key: text('event_id'),
    provider_delivery_id: text('notification_id'),
    entity_key: text('data', 'id'),
    occurred_at: text('occurred_at'),
  }),
  describe: (message) => passedOn(message, /^paddle-version$/),
  sample: ({ id, type, now }) => ({
    event_id: id,
    event_type: type,
    occurred_at: now.toISOString(),
    notification_id: `ntf_${id}`,
    data: {},
  }),
  exampleType: 'customer.created',
};

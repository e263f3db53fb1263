import { headerMac, type MacDefinition } from '../header-mac';
import type { Scheme } from '../scheme';
import { unixSeconds } from '../times';

const MAC: MacDefinition = {
  header: 'Stripe-Signature',
  prefix: 'v1=',
  list: { separator: ',', timestampPrefix: 't=' },
  template: '{timestamp}.{body}',
  encoding: 'hex',
};

export const stripe: Scheme = {
  authenticator: (secrets) => headerMac(MAC, secrets),
  read: (_headers, { text }) => ({
    type: text('type'),
    event_key: text('id'),
    // Thin events name their object and do not carry it.
    entity_key: text('data', 'object', 'id') ?? text('related_object', 'id'),
    occurred_at: text('created'),
  }),
  sample: ({ id, type, now }) => ({
    id: id.startsWith('evt_') ? id : `evt_${id}`,
    object: 'event',
    type,
    created: unixSeconds(now),
    livemode: false,
    data: { object: {} },
  }),
  exampleType: 'invoice.paid',
};

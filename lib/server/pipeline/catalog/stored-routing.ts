import { type RoutedEvent, routeEvent } from '@/lib/domain/delivery/routing';
import { payloadFields } from '@/lib/schemes/fields';
import { Keyring } from '@/lib/server/platform/crypto/keyring';
import {
  decryptRequest,
  ifDecryptable,
  type StoredRequest,
} from '@/lib/server/platform/crypto/private-bytes';
import type { Event } from '@/lib/server/platform/generated/client';
import { Catalog } from './catalog';
import type { CatalogEndpoint } from './entries';

type Routed = Pick<CatalogEndpoint, 'source_ids' | 'event_types' | 'content_filter'>;
type StoredEvent = Pick<Event, 'id' | 'source_id' | 'type'> &
  ({ sealed: Uint8Array } | { request: StoredRequest });

/**
 * Whether intake would route this stored event to the endpoint if it arrived now. Only a content filter decrypts it.
 * Channels are left to the rule of eligibility.
 */
export function wouldRoute(
  { catalog, keyring }: { catalog: Catalog; keyring: Keyring },
  endpoint: Routed,
  event: StoredEvent,
): boolean {
  const { id, source_id, type } = event;
  if (source_id ? !endpoint.source_ids.includes(source_id) : endpoint.source_ids.length > 0) return false;
  const { event_types, content_filter } = endpoint;
  let read: RoutedEvent['field'] | undefined;
  const field: RoutedEvent['field'] = (path) => {
    if (!read) {
      const request = 'request' in event ? event.request : decryptRequest(keyring, id, event.sealed);
      read = payloadFields(catalog.source(source_id ?? ''), {
        ...request,
        url: request.target,
      });
    }
    return read(path);
  };
  const routed = ifDecryptable(() => routeEvent([{ event_types, content_filter }], { type, field }));
  // A run quarantines what cannot be decrypted, which tells a person.
  return routed === null || routed.endpoints.length > 0;
}

import type { ParkedReason, SignatureResult } from '@/lib/domain/delivery/delivery';
import { indexedKey, indexedLabel } from '@/lib/domain/delivery/indexed-text';
import { routeEvent, takersOf, type UnroutedReason } from '@/lib/domain/delivery/routing';
import { sequenceRank } from '@/lib/domain/delivery/sequence';
import { MAX_ENDPOINTS_PER_EVENT, newEventId } from '@/lib/domain/ids';
import type { Envelope, Inspection } from '@/lib/schemes';
import type { EventToStore, IndexedEnvelope } from '@/lib/server/ledger/transitions/store';
import type { Basis, Catalog } from '@/lib/server/pipeline/catalog/catalog';
import type { CatalogEndpoint } from '@/lib/server/pipeline/catalog/entries';
import { sha256 } from '@/lib/server/platform/crypto/digests';
import type { Keyring } from '@/lib/server/platform/crypto/keyring';
import { encryptRequest, type StoredRequest } from '@/lib/server/platform/crypto/private-bytes';
import { searchHashes } from '@/lib/server/platform/crypto/search-hashes';
import { keyScopeOf, type RepeatRule } from './identity';

/** An event that is ready to be stored. */
export interface Arrival extends EventToStore, Basis {
  request: StoredRequest;
  /** Where it holds its key or, when it is refused, would hold it. */
  scope: string;
  endpoints: CatalogEndpoint[];
  /** They get a copy of a new event, and have no part in how it is routed or how fast it is taken in. */
  listeners: readonly CatalogEndpoint[];
  /** Set when its deliveries start as dropped. */
  parked: ParkedReason | null;
  /** A key that has been held for this long is free again. */
  keyLifetimeMs?: number;
}

export interface Origin {
  tenant: string;
  source_id: string | null;
  /** Where its key has to be unique, or the source whose settings say so. */
  key_scope: string | RepeatRule;
  retention_class: string;
  search_fields: Record<string, string>;
}

export function indexedEnvelope(envelope: Envelope): IndexedEnvelope {
  const { event_key, provider_delivery_id, entity_key, sequence } = envelope;
  return {
    type: indexedLabel(envelope.type),
    event_key: event_key === null ? null : indexedKey(event_key),
    provider_delivery_id: provider_delivery_id === null ? null : indexedKey(provider_delivery_id),
    entity_key: entity_key === null ? null : indexedKey(entity_key),
    sequence: sequence === null ? null : indexedLabel(sequence),
    sequence_rank: sequenceRank(sequence),
    occurred_at: envelope.occurred_at,
  };
}

/** A source's event that has no id of its own is found by its body's hash. */
export function withBodyKey(envelope: IndexedEnvelope, payloadSha256: Uint8Array): IndexedEnvelope {
  return envelope.event_key === null
    ? { ...envelope, event_key: Buffer.from(payloadSha256).toString('hex') }
    : envelope;
}

export function endpointsFor(
  catalog: Catalog,
  { tenant, source_id }: Pick<Origin, 'tenant' | 'source_id'>,
  type: string,
  field: Inspection['field'],
  channels?: readonly string[],
): { endpoints: CatalogEndpoint[]; unrouted: UnroutedReason | null } {
  const byType = catalog.takers(tenant, source_id, type);
  const routed = routeEvent(catalog.audience(tenant, source_id), { type, field, channels }, byType);
  if (routed.endpoints.length > MAX_ENDPOINTS_PER_EVENT) throw new Error('An event has too many endpoints.');
  return routed;
}

export interface Incoming extends Pick<Inspection, 'envelope' | 'field'> {
  origin: Origin;
  request: StoredRequest;
  signature_result: SignatureResult;
  now: Date;
  channels?: readonly string[];
  /** For an event that is prepared a second time. */
  id?: string | undefined;
}

export function prepareArrival(
  { catalog, keyring }: { catalog: Catalog; keyring: Keyring },
  { origin, request, envelope, field, signature_result, now, channels, id = newEventId(now) }: Incoming,
): Arrival {
  const payload_sha256 = sha256(request.body);
  const indexed = origin.source_id
    ? withBodyKey(indexedEnvelope(envelope), payload_sha256)
    : indexedEnvelope(envelope);
  const refused = signature_result === 'invalid' || signature_result === 'expired';
  const { endpoints, unrouted } = refused
    ? { endpoints: [], unrouted: null }
    : endpointsFor(catalog, origin, indexed.type, field, channels);
  const contentType = request.headers['content-type'];
  const isImported = signature_result === 'fetched';
  const scope =
    typeof origin.key_scope === 'string'
      ? origin.key_scope
      : keyScopeOf(
          origin.key_scope,
          { envelope, field },
          { id, type: indexed.type, target: request.target, payload_sha256, isImported },
        );
  const event = Object.assign(indexed, {
    id,
    received_at: now,
    tenant: origin.tenant,
    source_id: origin.source_id,
    // A refused event does not use up its key.
    key_scope: refused || indexed.event_key === null ? null : scope,
    signature_result,
    unrouted_reason: unrouted,
    channels: channels?.length ? channels.join() : null,
    content_type: contentType === undefined ? null : indexedLabel(contentType),
    retention_class: origin.retention_class,
    payload_size: request.body.length,
    payload_sha256,
  });
  const parked = isImported ? 'imported' : null;
  const listeners =
    origin.source_id && !refused && !parked ? catalog.listenersOf(origin.tenant, origin.source_id) : [];
  return {
    event,
    request,
    scope,
    sealed: encryptRequest(keyring, id, request),
    searchHashes: searchHashes(keyring, origin.search_fields, field),
    endpoints,
    listeners: takersOf(listeners, indexed.type),
    parked,
    version: catalog.version,
    subjects: [origin.tenant],
  };
}

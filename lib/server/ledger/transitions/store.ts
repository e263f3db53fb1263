import type pg from 'pg';
import type { ParkedReason, SignatureResult } from '@/lib/domain/delivery/delivery';
import type { UnroutedReason } from '@/lib/domain/delivery/routing';
import type { Envelope } from '@/lib/schemes';
import { LINE, OWN_RANK } from '@/lib/server/ledger/queue/lines';
import { FIRST_ATTEMPTS } from '@/lib/server/ledger/queue/tracks';
import { FENCE, type Queries, sql } from '@/lib/server/platform/database/database';
import { packBytes } from '@/lib/server/platform/database/packed-bytes';
import { arrayParameters, unnestOf } from '@/lib/server/platform/database/unnest';
import { insertPlaces } from './line-up';

/** The envelope as it is stored. */
export interface IndexedEnvelope extends Envelope {
  sequence_rank: string | null;
}

export interface NewEvent extends IndexedEnvelope {
  id: string;
  received_at: Date;
  tenant: string;
  source_id: string | null;
  key_scope: string | null;
  signature_result: SignatureResult;
  unrouted_reason: UnroutedReason | null;
  /** Joined by commas, which no channel holds. */
  channels: string | null;
  content_type: string | null;
  retention_class: string;
  payload_size: number;
  payload_sha256: Buffer<ArrayBuffer>;
}

export interface EventToStore {
  event: NewEvent;
  sealed: Buffer<ArrayBuffer>;
  searchHashes: Buffer<ArrayBuffer>[];
  /** Its tenant's name, then the ids of the key and the member that published it. A change to any makes it stale. */
  subjects: readonly string[];
}

export interface NewDelivery {
  id: string;
  event_id: string;
  endpoint_id: string;
  received_at: Date;
  tenant: string;
  source_id: string | null;
  type: string;
  max_attempts: number;
  dropped_reason: ParkedReason | null;
  size: number;
  /** Set when it goes straight to this process's sender. */
  claim: number | null;
  /** Its endpoint's content filter could not be read, and is still to be tried. */
  unfiltered: boolean;
  /** Its endpoint is ordered. */
  in_line: boolean;
}

const EVENT_COLUMNS = {
  id: 'uuid',
  received_at: 'timestamptz',
  occurred_at: 'timestamptz',
  source_id: 'uuid',
  key_scope: 'uuid',
  payload_size: 'int',
  payload_sha256: 'bytea',
  signature_result: 'signature_result',
  unrouted_reason: 'unrouted_reason',
  tenant: 'text',
  type: 'text',
  event_key: 'text',
  provider_delivery_id: 'text',
  entity_key: 'text',
  sequence: 'text',
  sequence_rank: 'numeric',
  content_type: 'text',
  retention_class: 'text',
  channels: 'text',
} as const;

const DELIVERY_COLUMNS = {
  id: 'uuid',
  event_id: 'uuid',
  endpoint_id: 'uuid',
  received_at: 'timestamptz',
  tenant: 'text',
  source_id: 'uuid',
  type: 'text',
  max_attempts: 'int',
  dropped_reason: 'dropped_reason',
  size: 'int',
  claim: 'bigint',
} as const;

const HASH_COLUMNS = { event_id: 'uuid', hash: 'bytea' } as const;

const PUBLISHER_COLUMNS = { subject: 'text', tenant: 'text' } as const;

const FIRST_DELIVERY_PARAMETER = 6 + Object.keys(EVENT_COLUMNS).length;
const FIRST_HASH_PARAMETER = FIRST_DELIVERY_PARAMETER + Object.keys(DELIVERY_COLUMNS).length;
const FIRST_PUBLISHER_PARAMETER = FIRST_HASH_PARAMETER + Object.keys(HASH_COLUMNS).length;
const EVENT_NAMES = Object.keys(EVENT_COLUMNS).join(', ');
const EVENT_VALUES = EVENT_NAMES.replace('channels', `string_to_array(channels, ',')`);

/** The open entries of refused requests that are the same event as the valid `copy`. */
export const REFUSED_COPIES = sql`
  SELECT id FROM quarantine q
  WHERE source_id = copy.source_id AND event_key = copy.event_key AND closed_at IS NULL AND CASE
    WHEN copy.key_scope = copy.source_id OR q.key_scope = copy.key_scope THEN true
    WHEN q.key_scope IS NULL AND copy.key_scope <> copy.id THEN (
      SELECT type = copy.type AND payload_sha256 = copy.payload_sha256 FROM events WHERE id = q.event_id
    )
  END ${FENCE}`;

// A key with a narrower scope than its source may be held for the whole source, by an event of release 0.1.0 or by an
// imported one. `holdersOf` sorts that out. An id that is unique never gets as far as the subquery.
const IS_HELD_FOR_SOURCE = `CASE WHEN key_scope <> source_id THEN (
  SELECT true FROM events held
  WHERE held.event_key = arrival.event_key AND held.key_scope = arrival.source_id
    AND (arrival.key_scope <> arrival.id OR (held.signature_result = 'fetched' AND held.genuine_at IS NULL))
) END`;

// Events that are stored together have one position, and their ids put them in the order that they are answered in.
const ARRIVING = sql`
  SELECT d.id AS lineage, d.endpoint_id, ${LINE} AS line, ${OWN_RANK} AS rank, (SELECT min(seq) FROM stored) AS position
  FROM delivery d JOIN stored e ON e.id = d.event_id
  CROSS JOIN LATERAL (SELECT id, ordering FROM endpoints WHERE id = d.endpoint_id ${FENCE}) endpoint
  WHERE d.dropped_reason IS NULL`;

/** What a batch with deliveries to ordered endpoints adds to the statement. */
const ORDERED = {
  returning: ', seq, entity_key, entity_alias, sequence_rank',
  inLine: `dropped_reason IS NULL AND (SELECT ordering <> 'none' FROM endpoints WHERE id = endpoint_id)`,
  places: `, placed AS (${insertPlaces(ARRIVING, { afterWaiting: true }).text})`,
};
const UNORDERED = { returning: '', inLine: 'false', places: '' };

// One commit stores events, payloads, deliveries and queue rows, but for tenants whose part of the catalog is stale.
// Keys are taken in order, so that two batches with the same ones cannot deadlock.
// An event whose key is taken is left out too, with all that belongs to it. `NOT IN` is used because it is always hashed.
const statementWith = ({ returning, inLine, places }: typeof ORDERED): string => `
  WITH changed AS (
    SELECT subject FROM configuration_changes WHERE revision > $1
  ), stale AS (
    SELECT subject AS tenant FROM changed
    UNION ALL
    SELECT tenant FROM ${unnestOf(PUBLISHER_COLUMNS, FIRST_PUBLISHER_PARAMETER)} WHERE subject IN (SELECT subject FROM changed)
  ), arrival AS (
    SELECT * FROM ${unnestOf(EVENT_COLUMNS, 6)}
  ), stored AS (
    INSERT INTO events (${EVENT_NAMES})
    SELECT ${EVENT_VALUES} FROM arrival
    WHERE tenant NOT IN (SELECT tenant FROM stale) AND ${IS_HELD_FOR_SOURCE} IS NULL
    ORDER BY event_key COLLATE "C", ordinality
    ON CONFLICT (event_key, key_scope) WHERE event_key IS NOT NULL DO NOTHING
    RETURNING id, source_id, event_key, key_scope, type, payload_sha256, received_at, signature_result${returning}
  ), left_out AS (
    SELECT id FROM arrival WHERE id NOT IN (SELECT id FROM stored)
  ), stored_payloads AS (
    INSERT INTO payloads (event_id, sealed)
    SELECT id, substring($2::bytea FROM ($3::int[])[ordinality] FOR ($4::int[])[ordinality])
    FROM arrival WHERE id NOT IN (SELECT id FROM left_out)
  ), stored_hashes AS (
    INSERT INTO search_hashes (event_id, hash)
    SELECT event_id, hash FROM ${unnestOf(HASH_COLUMNS, FIRST_HASH_PARAMETER)}
    WHERE event_id NOT IN (SELECT id FROM left_out)
  ), delivery AS (
    SELECT * FROM ${unnestOf(DELIVERY_COLUMNS, FIRST_DELIVERY_PARAMETER)}
    WHERE event_id NOT IN (SELECT id FROM left_out)
  ), stored_deliveries AS (
    INSERT INTO deliveries (id, event_id, endpoint_id, received_at, tenant, source_id, type, max_attempts, dropped_reason, status,
                            in_line)
    SELECT id, event_id, endpoint_id, received_at, tenant, source_id, type, max_attempts, dropped_reason,
           CASE WHEN dropped_reason IS NULL THEN 'pending' ELSE 'dropped' END::delivery_status, ${inLine}
    FROM delivery
  ), queued AS (
    INSERT INTO queue (delivery_id, endpoint_id, track, due_at, claim, claimed_at, size, unfiltered)
    SELECT id, endpoint_id, '${FIRST_ATTEMPTS}', received_at, claim, CASE WHEN claim IS NOT NULL THEN received_at END, size,
           endpoint_id = ANY($5::uuid[])
    FROM delivery WHERE dropped_reason IS NULL
  ), superseded_refusals AS (
    UPDATE quarantine SET closed_at = copy.received_at, decision = 'valid_copy', decided_by = 'system'
    FROM stored copy CROSS JOIN LATERAL (${REFUSED_COPIES.text}) refused
    WHERE copy.signature_result IN ('valid', 'unsigned') AND quarantine.id = refused.id
  )${places}
  SELECT ARRAY(SELECT tenant FROM stale) AS stale, ARRAY(SELECT id FROM left_out) AS left_out`;

const STORE = { name: 'store-events', text: statementWith(UNORDERED) };
const STORE_ORDERED = { name: 'store-ordered-events', text: statementWith(ORDERED) };

export interface StoreResult {
  /** Nothing was stored for these tenants. It may name others too, and keys and members. */
  stale: string[];
  /** The events that were not stored: for that reason, or because another holds their key. */
  left_out: string[];
}

/** Each key and member that published any of these, once for each tenant. */
function publishersOf(arrivals: readonly EventToStore[]): { subject: string; tenant: string }[] {
  const published = arrivals.filter(({ subjects }) => subjects.length > 1);
  const distinct = new Map(published.map(({ subjects }) => [subjects.join(), subjects]));
  return [...distinct.values()].flatMap(([tenant = '', ...ids]) =>
    ids.map((subject) => ({ subject, tenant })),
  );
}

export async function storeEvents(
  hot: pg.Pool,
  version: number,
  arrivals: readonly EventToStore[],
  deliveries: readonly NewDelivery[],
): Promise<StoreResult> {
  const events = arrivals.map(({ event }) => event);
  const hashes = arrivals.flatMap(({ event, searchHashes }) =>
    searchHashes.map((hash) => ({ event_id: event.id, hash })),
  );
  const values = [
    version,
    ...packBytes(arrivals.map(({ sealed }) => sealed)),
    deliveries.filter(({ unfiltered }) => unfiltered).map(({ endpoint_id }) => endpoint_id),
    ...arrayParameters(EVENT_COLUMNS, events),
    ...arrayParameters(DELIVERY_COLUMNS, deliveries),
    ...arrayParameters(HASH_COLUMNS, hashes),
    ...arrayParameters(PUBLISHER_COLUMNS, publishersOf(arrivals)),
  ];
  const statement = deliveries.some(({ in_line }) => in_line) ? STORE_ORDERED : STORE;
  const [result] = (await hot.query<StoreResult>({ ...statement, values })).rows;
  if (!result) throw new Error('The database did not say what it stored.');
  return result;
}

/** For an event that is let in late. Its deliveries start as dropped, so that they leave through a selection. */
export async function storeParked(
  tx: Queries,
  deliveries: Omit<NewDelivery, 'dropped_reason' | 'size' | 'claim' | 'unfiltered' | 'in_line'>[],
  dropped_reason: ParkedReason,
): Promise<void> {
  await tx.delivery.createMany({
    data: deliveries.map((one) => ({ ...one, status: 'dropped', dropped_reason })),
  });
}

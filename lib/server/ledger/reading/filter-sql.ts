import { MASK } from '@/lib/domain/access/redaction';
import { hashedValueOf, hashesIn, isHashedValue } from '@/lib/domain/delivery/searched-value';
import type { ParsedFilter } from '@/lib/contracts/filter';
import type { DeliveryStatus } from '@/lib/domain/delivery/delivery';
import { indexedKey, indexedLabel } from '@/lib/domain/delivery/indexed-text';
import { deliveriesOfEvent, firstIdAt } from '@/lib/domain/ids';
import type { Actor } from '@/lib/server/access/actors/actor';
import { DEFAULT_TENANT, visibleTenants } from '@/lib/server/access/actors/tenancy';
import { invalidField } from '@/lib/server/access/parse-input';
import {
  type EventColumns,
  isMasked,
  OF_DELIVERY,
  OF_EVENT,
} from '@/lib/server/access/payloads/masked-fields';
import type { Keyring } from '@/lib/server/platform/crypto/keyring';
import { toHex } from '@/lib/server/platform/crypto/digests';
import { valueHashes } from '@/lib/server/platform/crypto/search-hashes';
import { allOf, FENCE, joinSql, type Sql, sql } from '@/lib/server/platform/database/database';
import { later } from '@/lib/util/time';
import { isAbout } from './entity-keys';
import { missCondition } from './misses';
import { isNoListener, isTraffic } from './traffic';

/** How many rows are cheaper to read than to avoid. */
export const FEW = 5000;

declare const scoped: unique symbol;

/** A filter that has been through `scopeFilter`. Nothing else can be turned into SQL. */
export type ScopedFilter = ParsedFilter & { [scoped]: true; traffic_only?: true };

/** A searched-for value is private, so only its hash is kept, in a form that can be searched for again. */
export function hashedValue(
  keyring: Keyring,
  { field, value }: Pick<ParsedFilter, 'field' | 'value'>,
): string | undefined {
  if (field === undefined && value === undefined) return undefined;
  if (field === undefined) throw invalidField('field', 'is required with value.');
  if (value === undefined) throw invalidField('value', 'is required with field.');
  return isHashedValue(value) ? value : hashedValueOf(valueHashes(keyring, field, value).map(toHex));
}

/** The events `e` that have the value, given as `hashedValue` gives it. */
function hasHashedValue(value: string): Sql {
  const hashes = hashesIn(value).map((hash) => sql`decode(${hash}, 'hex')`);
  return sql`e.id IN (SELECT event_id FROM search_hashes WHERE hash IN (${joinSql(hashes, ', ')}))`;
}

/** The events `e` that a search of bodies found. */
const isFoundBy = (searchId: string): Sql =>
  sql`e.id IN (SELECT event_id FROM body_matches WHERE search_id = ${searchId}::uuid)`;

/** For LIKE. A `*` stands for any text, as in an endpoint's event types. */
const likeType = (type: string): string => type.replace(/[\\%_]/g, '\\$&').replace(/\*+/g, '%');

/** Spells outside text as it was stored. */
export function storableFilter(keyring: Keyring, filter: ParsedFilter): ParsedFilter {
  const { type, failure_class, event_key, entity_key, from, to } = filter;
  if (from && to && from > to) throw invalidField('to', 'must not be before from.');
  return {
    ...filter,
    type: type?.map(indexedLabel),
    failure_class: failure_class?.map(indexedLabel),
    event_key: event_key && indexedKey(event_key),
    entity_key: entity_key && indexedKey(entity_key),
    value: hashedValue(keyring, filter),
  };
}

/** Narrows a filter to the actor's tenants. It finds an alert's delivery only by naming its channel or its event. */
export function scopeFilter(
  { actor, keyring }: { actor: Actor; keyring: Keyring },
  filter: ParsedFilter,
): ScopedFilter {
  return {
    ...storableFilter(keyring, filter),
    tenant: visibleTenants(actor, filter.tenant) ?? undefined,
    traffic_only: (filter.endpoint_id ?? filter.event_id) ? undefined : true,
  } as ScopedFilter;
}

/** One value is compared with `=`, because only then can an index give the rows in order. */
export function oneOf(column: Sql, values: readonly unknown[] | undefined, type: Sql): Sql | undefined {
  if (!values) return undefined;
  return values.length === 1
    ? sql`${column} = ${values[0]}::${type}`
    : sql`${column} = ANY(${values}::${type}[])`;
}

/** The patterns that find a batch by the type of one of its items. */
const likeItemType = (type: string): string[] => [`${type},*`, `*,${type}`, `*,${type},*`].map(likeType);

function ofTypes(column: Sql, event: EventColumns, types: string[] | undefined): Sql | undefined {
  if (!types) return undefined;
  const isWhole = types.some((type) => type.includes('*'))
    ? sql`${column} LIKE ANY(${types.map(likeType)}::text[])`
    : oneOf(column, types, sql`text`);
  const isOfType = sql`(${isWhole} OR ${column} LIKE '%,%' AND ${column} LIKE ANY(${types.flatMap(likeItemType)}::text[]))`;
  // The bare column is compared, so that the planner can use its statistics.
  const masked = isMasked('type', event);
  return types.includes(MASK) ? sql`(${isOfType} OR ${masked})` : sql`${isOfType} AND NOT ${masked}`;
}

/** After `FROM`: the queue of the endpoints that the filter can match, so that no other's backlog is read. */
export function queueOf({ endpoint_id, run_id, selection_id }: ParsedFilter): Sql {
  const selection = run_id ? sql`selection_of(${run_id}::uuid)` : selection_id && sql`${selection_id}::uuid`;
  return sql`queue WHERE ${allOf([
    oneOf(sql`endpoint_id`, endpoint_id, sql`uuid`),
    selection && sql`endpoint_id = ANY(endpoints_of(${selection}))`,
    // Each half has an index by endpoint.
    (endpoint_id ?? selection) && sql`(claim IS NULL OR claim IS NOT NULL)`,
  ])}`;
}

function statusCondition(status: DeliveryStatus, filter: ParsedFilter): Sql {
  if (status === 'delivered') return sql`d.status = 'delivered'`;
  if (status !== 'pending') return sql`d.missed_as = ${status}::delivery_status`;
  // The second is implied by the first, and lets a short queue narrow the search.
  return sql`d.status = 'pending' AND d.id IN (SELECT delivery_id FROM ${queueOf(filter)})`;
}

function statusesCondition(filter: ParsedFilter): Sql | undefined {
  const [only, ...others] = filter.status ?? [];
  if (!only) return undefined;
  if (others.length === 0) return statusCondition(only, filter);
  const allMissed = filter.status?.every((status) => status === 'failed' || status === 'dropped');
  return oneOf(allMissed ? sql`d.missed_as` : sql`d.status`, filter.status, sql`delivery_status`);
}

type Window = Pick<ParsedFilter, 'from' | 'to'>;

export const receivedIn = ({ from, to }: Window, id = sql`d.id`): Sql =>
  sql`${from ? sql`${id} >= ${firstIdAt(from)}::uuid` : sql`true`} AND ${to ? sql`${id} < ${firstIdAt(to)}::uuid` : sql`true`}`;

const within = (column: Sql, { from, to }: Window): Sql =>
  sql`${column} >= ${from ?? '-infinity'}::timestamptz AND ${column} < ${to ?? 'infinity'}::timestamptz`;

/** A delivery whose `late_attempt_at` is null was last tried within a minute, as that column's definition says. */
export const earliestPrompt = (triedAt: Date): Date => later(triedAt, -60_000);

/**
 * Where the deliveries that were last tried in the filter's window are, if it has such a window. Those tried at once
 * are found by when they were received, and the rest have an index.
 */
export function triedIn({ from, to, time_field }: ParsedFilter): { prompt: Sql; late: Sql } | null {
  if (time_field !== 'last_attempt' || !(from ?? to)) return null;
  return {
    prompt: sql`d.late_attempt_at IS NULL AND ${receivedIn({ from: from && earliestPrompt(from), to })}`,
    late: within(sql`d.late_attempt_at`, { from, to }),
  };
}

function windowCondition(filter: ParsedFilter): Sql {
  const tried = triedIn(filter);
  if (!tried) return receivedIn(filter);
  return sql`${within(sql`d.last_attempt_at`, filter)} AND (${tried.prompt} OR ${tried.late})`;
}

/** Whether the filter names something that an index leads to, so that its cost follows its matches. */
export function isKeyed(filter: ParsedFilter): boolean {
  const { event_id, run_id, selection_id, failure_class, missed_cause } = filter;
  const { event_key, entity_key, entity_of, value } = filter;
  return [
    event_id,
    event_key,
    entity_key,
    entity_of,
    value,
    filter.search_id,
    run_id,
    selection_id,
    failure_class,
    missed_cause,
  ].some(Boolean);
}

/** A query for the `id` of each delivery of these `events`, in their order and then newest first. */
export const deliveriesOf = (events: Sql): Sql => sql`
  SELECT own.id FROM (${events}) e CROSS JOIN LATERAL (
    SELECT id FROM deliveries WHERE id BETWEEN e.id AND last_delivery_of(e.id) ORDER BY id DESC ${FENCE}
  ) own`;

/** The deliveries of the events that meet a condition on `e`. */
const ofEvents = (condition: Sql): Sql =>
  sql`d.id = ANY(ARRAY(${deliveriesOf(sql`SELECT e.id FROM events e WHERE ${condition}`)}))`;

/** Whether an id is in the filter's window, and before a cursor. */
export const inRangeOf = (filter: ParsedFilter, id: Sql, before?: string): Sql =>
  allOf([
    filter.time_field !== 'last_attempt' && receivedIn(filter, id),
    before && sql`${id} < ${before}::uuid`,
  ]);

/** A query for the `id` of each delivery that a run has sent. */
export const sentBy = (runId: string): Sql => sql`
  SELECT sent_delivery_id AS id FROM selection_items
  WHERE selection_id = selection_of(${runId}::uuid) AND sent_delivery_id IS NOT NULL`;

/** The deliveries `d` that `miss_counts` counts, by their `missed_at`. */
export const STILL_MISSED = sql`d.missed_as IS NOT NULL AND d.superseded_by IS NULL`;

/**
 * Each endpoint has its own stretch of an outage, and one endpoint's stretches never overlap. An outage has
 * its first spell's id, which also leads to the wider outage that it may have become part of.
 */
function missedIn(outageId: string): Sql {
  return sql`${STILL_MISSED} AND EXISTS (
    SELECT FROM failure_spells s
    WHERE s.outage_id = coalesce((SELECT outage_id FROM failure_spells WHERE id = ${outageId}::uuid), ${outageId}::uuid)
      AND s.endpoint_id = d.endpoint_id
      AND d.missed_at BETWEEN s.first_failure_at AND coalesce(s.ended_at, s.recovered_at, 'infinity')
  )`;
}

/** A filter's conditions on what only an event has, as conditions on events `e`. */
export function onEventKeys({
  event_key,
  entity_key,
  entity_of,
  value,
  search_id,
  tenant,
}: ScopedFilter): Sql[] {
  return [
    event_key && sql`e.event_key = ${event_key} AND NOT ${isMasked('event_key', OF_EVENT)}`,
    entity_key && sql`${isAbout(entity_key)} AND NOT ${isMasked('entity_key', OF_EVENT)}`,
    // A masked key leads only to others that are masked, since one that is not would show it.
    entity_of &&
      sql`e.entity_key = (SELECT entity_key FROM events WHERE id = ${entity_of}::uuid AND ${oneOf(sql`tenant`, tenant, sql`text`) ?? sql`true`})
        AND ${isMasked('entity_key', OF_EVENT)} = (SELECT ${isMasked('entity_key', OF_EVENT)} FROM events e WHERE id = ${entity_of}::uuid)`,
    value && hasHashedValue(value),
    search_id && isFoundBy(search_id),
  ].filter((condition) => typeof condition === 'object');
}

/** The filter's `BACKFILL_FIELDS`, as a condition on events `e`. */
export function eventCondition(filter: ScopedFilter): Sql {
  const { event_id, selection_id } = filter;
  return allOf([
    oneOf(sql`e.source_id`, filter.source_id, sql`uuid`),
    oneOf(sql`e.tenant`, filter.tenant, sql`text`),
    ofTypes(sql`e.type`, OF_EVENT, filter.type),
    event_id && sql`e.id = ${event_id}::uuid`,
    selection_id &&
      sql`e.id IN (SELECT event_of(delivery_id) FROM selection_items WHERE selection_id = ${selection_id}::uuid)`,
    ...onEventKeys(filter),
    receivedIn(filter, sql`e.id`),
  ]);
}

/** The filter as a condition on deliveries `d`. Lists, counts and dry runs all use it, so they always agree. */
export function filterCondition(filter: ScopedFilter, before?: string): Sql {
  const { tenant, event_id, run_id, transform_version, failure_class } = filter;
  // The planner carries no range across a join, so it would read up to the range for each page.
  const isAmong = (ids: Sql): Sql =>
    sql`d.id IN (SELECT id FROM (${ids}) listed(id) WHERE ${inRangeOf(filter, sql`id`, before)})`;
  const conditions = [
    statusesCondition(filter),
    oneOf(sql`d.endpoint_id`, filter.endpoint_id, sql`uuid`),
    (filter.traffic_only ? isTraffic : isNoListener)(sql`d.endpoint_id`),
    oneOf(sql`d.source_id`, filter.source_id, sql`uuid`),
    oneOf(sql`d.tenant`, tenant, sql`text`),
    // The index on tenants leaves the default one out.
    tenant && !tenant.includes(DEFAULT_TENANT) ? sql`d.tenant <> 'default'` : undefined,
    ofTypes(sql`d.type`, OF_DELIVERY, filter.type),
    oneOf(sql`d.error_class`, filter.error_class, sql`error_class`),
    oneOf(sql`d.last_status_code`, filter.status_code, sql`smallint`),
    oneOf(sql`d.provenance`, filter.provenance, sql`provenance`),
    oneOf(sql`d.dropped_reason`, filter.dropped_reason, sql`dropped_reason`),
    transform_version === undefined ? undefined : sql`d.transform_version = ${transform_version}`,
    failure_class &&
      isAmong(sql`SELECT delivery_id FROM dead_letters WHERE failure_class = ANY(${failure_class}::text[])`),
    event_id &&
      sql`d.id BETWEEN ${event_id}::uuid AND ${deliveriesOfEvent(event_id).lte}::uuid AND d.event_id = ${event_id}::uuid`,
    ...onEventKeys(filter).map(ofEvents),
    run_id && isAmong(sentBy(run_id)),
    filter.selection_id &&
      isAmong(sql`SELECT delivery_id FROM selection_items WHERE selection_id = ${filter.selection_id}::uuid`),
    filter.outage_id && missedIn(filter.outage_id),
    (filter.missed_cause ?? filter.except_outages_since)
      ? isAmong(sql`SELECT delivery_id FROM misses m WHERE ${missCondition(filter)}`)
      : filter.missed_before && sql`d.missed_as IS NOT NULL AND d.missed_at < ${filter.missed_before}`,
    windowCondition(filter),
    before && sql`d.id < ${before}::uuid`,
  ];
  return allOf(conditions);
}

import { newestSeal, throughOf } from '@/lib/server/compliance/seals/seal-rows';
import { ATTACHING } from '@/lib/server/insight/incidents/attach-outage';
import {
  FENCE,
  joinedIds,
  type Queries,
  splitIds,
  sql,
  uuidArray,
} from '@/lib/server/platform/database/database';
import { TIES_OF_EVENT } from './keepers';

// Take these in this order, and only then look at what keeps an event.

export interface LockedEvents {
  /** Those that still exist. */
  ids: string[];
  /** These must wait, since only a seal can say that a payload went lawfully. */
  unsealed: string[];
}

/**
 * Shuts out a provider's retry, which revives parked deliveries, the attaching of an outage, and the start of a run
 * or a legal hold, which both write to their incident.
 */
export async function lockEvents(tx: Queries, ids: readonly string[]): Promise<LockedEvents> {
  await tx.$executeRaw`SELECT pg_advisory_xact_lock_shared(${ATTACHING})`;
  await tx.$executeRaw`
    SELECT FROM (SELECT DISTINCT tie.incident, tie.tenant FROM unnest(${uuidArray(ids)}) AS e(id), LATERAL (${TIES_OF_EVENT}) tie) tie
    JOIN incidents i ON i.ticket = tie.incident AND i.tenant = tie.tenant
    ORDER BY i.ticket, i.tenant FOR SHARE OF i`;
  const sealedThrough = throughOf(await newestSeal(tx, 'events'));
  const [locked] = await tx.$queryRaw<Record<keyof LockedEvents, string | null>[]>`
    SELECT ${joinedIds(sql`id`)} AS ids, ${joinedIds(sql`id`, sql`seq > ${sealedThrough}::bigint`)} AS unsealed
    FROM (SELECT id, seq FROM events WHERE id = ANY(${uuidArray(ids)}) ORDER BY id FOR UPDATE) locked`;
  return { ids: splitIds(locked?.ids), unsealed: splitIds(locked?.unsealed) };
}

export interface LockedDeliveries {
  ids: string[];
  /** Events with a delivery that is pending or that someone else is changing. A worker never waits for these. */
  busy: Set<string>;
}

/** Shuts out a retry or a run that would put a delivery back in the queue. */
export async function lockDeliveries(tx: Queries, eventIds: readonly string[]): Promise<LockedDeliveries> {
  const isBusy = sql`(SELECT true FROM deliveries WHERE id = d.id AND status <> 'pending' FOR UPDATE SKIP LOCKED) IS NULL`;
  const [locked] = await tx.$queryRaw<Record<keyof LockedDeliveries, string | null>[]>`
    SELECT ${joinedIds(sql`d.id`)} AS ids, ${joinedIds(sql`e.id`, isBusy)} AS busy
    FROM unnest(${uuidArray(eventIds)}) AS e(id)
    CROSS JOIN LATERAL (SELECT id FROM deliveries WHERE id BETWEEN e.id AND last_delivery_of(e.id) ${FENCE}) d`;
  return { ids: splitIds(locked?.ids), busy: new Set(splitIds(locked?.busy)) };
}

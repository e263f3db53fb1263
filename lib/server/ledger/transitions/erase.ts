import { listenerIds } from '@/lib/server/ledger/reading/traffic';
import { FENCE, type Queries, type Sql, sql, uuidArray } from '@/lib/server/platform/database/database';
import { dropPending } from './drop';

/** The queue rows `q` of these events. */
const queuedFor = (ids: readonly string[]): Sql => sql`q.delivery_id = ANY(ARRAY(
  SELECT own.delivery_id FROM unnest(${uuidArray(ids)}) AS e(id)
  CROSS JOIN LATERAL (SELECT delivery_id FROM queue WHERE delivery_id BETWEEN e.id AND last_delivery_of(e.id) ${FENCE}) own
))`;

/** A lane gives back what it holds ready when its endpoint gets a new revision, and then finds no payload to claim. */
export async function recallClaimed(tx: Queries, ids: readonly string[]): Promise<void> {
  await tx.$executeRaw`
    UPDATE endpoints SET revision = revision
    WHERE id = ANY(ARRAY(SELECT endpoint_id FROM queue q WHERE ${queuedFor(ids)}))`;
}

/** Drops what is pending of events whose payload is being erased. */
export async function dropErased(
  tx: Queries,
  eventIds: readonly string[],
  { now, claimsAreStale }: { now: Date; claimsAreStale: boolean },
): Promise<void> {
  const where = sql`${queuedFor(eventIds)} AND (q.claim IS NULL OR ${claimsAreStale})`;
  await dropPending(tx, { where, reason: 'payload_purged', now });
}

/** What still waits for a listener is no reason to keep an event whose time is up. */
export async function dropListenersCopies(
  tx: Queries,
  eventIds: readonly string[],
  now: Date,
): Promise<void> {
  const listeners = await listenerIds(tx);
  if (listeners.length === 0) return;
  const where = sql`${queuedFor(eventIds)} AND q.claim IS NULL AND q.endpoint_id = ANY(${uuidArray(listeners)})`;
  await dropPending(tx, { where, reason: 'payload_purged', now });
}

/** A refused event's entry repeats the key that the event claimed. */
export async function eraseEntryKeys(tx: Queries, eventIds: readonly string[]): Promise<void> {
  await tx.$executeRaw`UPDATE quarantine SET event_key = NULL, key_scope = NULL WHERE event_id = ANY(${uuidArray(eventIds)}) AND event_key IS NOT NULL`;
}

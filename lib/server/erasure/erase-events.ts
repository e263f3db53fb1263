import { MARK } from '@/lib/domain/seals';
import { type Queries, sql } from '@/lib/server/platform/database';
import type { Keyring } from '@/lib/server/platform/keyring';
import { dropPending } from '@/lib/server/queue/drop-pending';
import { lockDeliveries } from '@/lib/server/retention/lock-events';
import { removePrivateBytes, removeUnneededHeads } from '@/lib/server/retention/remove-history';
import { readRecords, uuidOf } from '@/lib/server/seals/fingerprints';
import { markRecords } from '@/lib/server/seals/mark-records';
import { rememberIds } from './erased-ids';
import { scrubFilters } from './scrub-filters';

export interface Erasing {
  keyring: Keyring;
  tenant: string;
  now: Date;
  /** No worker can be sending, as in a database that has just been restored, so a claim means nothing. */
  claimsAreStale: boolean;
}

const WHY = 'Its payload was erased.';

/** The queue rows `q` of these events. */
const queuedFor = (ids: readonly string[]): ReturnType<typeof sql> => sql`q.delivery_id = ANY(ARRAY(
  SELECT own.delivery_id FROM unnest(${ids}::uuid[]) AS e(id)
  CROSS JOIN LATERAL (SELECT delivery_id FROM queue WHERE delivery_id BETWEEN e.id AND last_delivery_of(e.id) OFFSET 0) own
))`;

/** A lane gives back what it holds ready when its endpoint gets a new revision, and then finds no payload to claim. */
async function recallClaimed(tx: Queries, ids: readonly string[]): Promise<void> {
  await tx.$executeRaw`
    UPDATE endpoints SET revision = revision
    WHERE id = ANY(ARRAY(SELECT endpoint_id FROM queue q WHERE ${queuedFor(ids)}))`;
}

async function clearKeys(tx: Queries, tenant: string, ids: readonly string[]): Promise<void> {
  const [cleared] = await tx.$queryRaw<{ entity_keys: string[]; others: string[] }[]>`
    WITH before AS (
      SELECT entity_key, event_key FROM events WHERE id = ANY(${ids}::uuid[])
    ), cleared AS (
      UPDATE events SET (entity_key, event_key, key_scope, provider_delivery_id, sequence, sequence_rank) = (NULL, NULL, NULL, NULL, NULL, NULL)
      WHERE id = ANY(${ids}::uuid[]) AND num_nonnulls(entity_key, event_key, provider_delivery_id, sequence) > 0
    ), entries AS (
      UPDATE quarantine SET event_key = NULL WHERE event_id = ANY(${ids}::uuid[]) AND event_key IS NOT NULL
    ), hashes AS (
      DELETE FROM search_hashes WHERE event_id = ANY(${ids}::uuid[]) RETURNING hash
    )
    SELECT ARRAY(SELECT DISTINCT entity_key FROM before WHERE entity_key IS NOT NULL) AS entity_keys,
           ARRAY(SELECT event_key FROM before WHERE event_key IS NOT NULL UNION SELECT 'hash:' || encode(hash, 'hex') FROM hashes) AS others`;
  const { entity_keys = [], others = [] } = cleared ?? {};
  await removeUnneededHeads(tx, entity_keys);
  await scrubFilters(tx, tenant, [...entity_keys, ...others]);
}

/**
 * Erases these locked events, and gives those that a worker still holds a delivery of. Their payloads are gone, but
 * an attempt on the wire may yet store a response and an entity's head, so they keep their keys for another pass.
 */
export async function eraseEvents(
  tx: Queries,
  { keyring, tenant, now, claimsAreStale }: Erasing,
  ids: string[],
): Promise<string[]> {
  if (ids.length === 0) return [];
  const where = sql`${queuedFor(ids)} AND (q.claim IS NULL OR ${claimsAreStale})`;
  await dropPending(tx, { where, reason: 'payload_purged', now });
  const { ids: deliveryIds, busy } = await lockDeliveries(tx, ids);
  const hadPayload = await removePrivateBytes(tx, { eventIds: ids, deliveryIds, now }, WHY);
  await tx.$executeRaw`
    UPDATE dead_letters SET closed_at = ${now}, closed_by = 'system', closing_reason = ${WHY}
    WHERE delivery_id = ANY(${deliveryIds}::uuid[]) AND closed_at IS NULL`;
  await rememberIds(tx, keyring, ids);
  await clearKeys(
    tx,
    tenant,
    ids.filter((id) => !busy.has(id)),
  );
  await recallClaimed(
    tx,
    [...busy].filter((id) => hadPayload.has(id)),
  );
  await markRecords(keyring, tx, {
    table: 'events',
    records: await readRecords(keyring, tx, 'events', sql`r.id = ANY(${ids}::uuid[])`),
    markOf: (event) =>
      (hadPayload.has(uuidOf(event)) ? MARK.payloadRemoved : 0) |
      (busy.has(uuidOf(event)) ? 0 : MARK.keysErased),
  });
  return [...busy];
}

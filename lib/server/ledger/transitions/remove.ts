import { mayBeAlias } from '@/lib/server/ledger/reading/entity-keys';
import { isNoListener } from '@/lib/server/ledger/reading/traffic';
import {
  joinedIds,
  type Queries,
  splitIds,
  type Sql,
  sql,
  uuidArray,
} from '@/lib/server/platform/database/database';

/** Locked events with all their deliveries. */
export interface Removal {
  eventIds: readonly string[];
  deliveryIds: readonly string[];
  now: Date;
}

/** A statement that starts with this is sent the ids once, however often it uses them. */
const given = ({ eventIds, deliveryIds }: Removal): Sql =>
  sql`given AS (SELECT ${uuidArray(eventIds)} AS events, ${uuidArray(deliveryIds)} AS deliveries)`;
const ANY_EVENT = sql`ANY((SELECT events FROM given)::uuid[])`;
const ANY_DELIVERY = sql`ANY((SELECT deliveries FROM given)::uuid[])`;

/**
 * Deletes every private byte, and gives the events that still had their payload. Nothing can be let in without
 * one, so a refused event's entry is closed, which frees its source's room.
 */
export async function removePrivateBytes(tx: Queries, removal: Removal, why: string): Promise<Set<string>> {
  const [removed] = await tx.$queryRaw<{ ids: string | null }[]>`
    WITH removed AS (DELETE FROM payloads WHERE event_id = ANY(${uuidArray(removal.eventIds)}) RETURNING event_id)
    SELECT ${joinedIds(sql`event_id`)} AS ids FROM removed`;
  // A statement of its own, to see what was stored while the first waited for its locks.
  await tx.$executeRaw`
    WITH ${given(removal)},
    contents AS (DELETE FROM delivery_contents WHERE delivery_id = ${ANY_DELIVERY}),
    unsendable AS (UPDATE misses SET cause = 'payload_purged' WHERE delivery_id = ${ANY_DELIVERY}),
    past_recovery AS (
      UPDATE deliveries SET missed_at = NULL WHERE id = ANY(ARRAY(
        SELECT id FROM deliveries
        WHERE id = ${ANY_DELIVERY} AND (missed_at IS NOT NULL OR in_line AND missed_as IS NOT NULL)
          AND status <> 'pending' FOR UPDATE SKIP LOCKED
      ))
    )
    UPDATE quarantine SET closed_at = ${removal.now}, decision = 'discard', decided_by = 'system', decision_reason = ${why}
    WHERE event_id = ${ANY_EVENT} AND closed_at IS NULL AND delivery_id IS NULL`;
  return new Set(splitIds(removed?.ids));
}

/** Deletes the heads of these entities that no event of their endpoint's tenant has any longer. */
export async function removeUnneededHeads(tx: Queries, entityKeys: readonly string[]): Promise<void> {
  if (entityKeys.length === 0) return;
  await tx.$executeRaw`
    DELETE FROM entity_heads head
    WHERE entity_key = ANY(${entityKeys}::text[]) AND (
      SELECT true FROM events
      WHERE entity_key = head.entity_key AND tenant = (SELECT tenant FROM endpoints WHERE id = head.endpoint_id)
      ORDER BY entity_key DESC, id DESC LIMIT 1
    ) IS NULL AND (
      SELECT true FROM events
      WHERE ${mayBeAlias(sql`head.entity_key`)} AND entity_alias = head.entity_key
        AND tenant = (SELECT tenant FROM endpoints WHERE id = head.endpoint_id)
      LIMIT 1
    ) IS NULL`;
}

/** Deletes these events and all that is recorded of their deliveries. Remove their private bytes first. A miss stays, to be told. */
export async function removeRecords(tx: Queries, removal: Removal): Promise<void> {
  const isReal = isNoListener(sql`endpoint_id`);
  const [gone] = await tx.$queryRaw<{ entity_keys: string[] }[]>`
    WITH ${given(removal)},
      attempts AS (DELETE FROM attempts WHERE delivery_id = ${ANY_DELIVERY}),
      outcomes AS (DELETE FROM outcomes WHERE delivery_id = ${ANY_DELIVERY}),
      dead_letters AS (DELETE FROM dead_letters WHERE delivery_id = ${ANY_DELIVERY}),
      reconciliations AS (DELETE FROM reconciliations WHERE delivery_id = ${ANY_DELIVERY}),
      deliveries AS (DELETE FROM deliveries WHERE id = ${ANY_DELIVERY}),
      lost AS (
        UPDATE misses SET cause = 'record_purged', fits_outage = false WHERE delivery_id = ${ANY_DELIVERY} AND ${isReal}
      ),
      untold AS (DELETE FROM misses WHERE delivery_id = ${ANY_DELIVERY} AND NOT ${isReal}),
      quarantine AS (DELETE FROM quarantine WHERE event_id = ${ANY_EVENT}),
      search_hashes AS (DELETE FROM search_hashes WHERE event_id = ${ANY_EVENT}),
      kept_events AS (DELETE FROM kept_events WHERE event_id = ${ANY_EVENT}),
      events AS (DELETE FROM events WHERE id = ${ANY_EVENT} RETURNING entity_key, entity_alias)
    SELECT ARRAY(SELECT DISTINCT key FROM events, unnest(ARRAY[entity_key, entity_alias]) AS key WHERE key IS NOT NULL) AS entity_keys`;
  await removeUnneededHeads(tx, gone?.entity_keys ?? []);
}

/** A selection's own record and digest stay. */
export async function removeItems(tx: Queries, selection_id: string): Promise<void> {
  await tx.selectionItem.deleteMany({ where: { selection_id } });
  await tx.itemTally.deleteMany({ where: { selection_id } });
}

import { MARK } from '@/lib/domain/compliance/seals';
import { SYSTEM } from '@/lib/server/access/actors/actor';
import { lockDeliveries } from '@/lib/server/compliance/retention/lock-events';
import { uuidOf } from '@/lib/server/compliance/seals/fingerprints';
import { markRecords, recordsToMark } from '@/lib/server/compliance/seals/mark-records';
import { closeDeadLettersOf } from '@/lib/server/ledger/transitions/decide';
import { dropErased, eraseEntryKeys, recallClaimed } from '@/lib/server/ledger/transitions/erase';
import { removePrivateBytes, removeUnneededHeads } from '@/lib/server/ledger/transitions/remove';
import { rememberIds } from '@/lib/server/manage/imports/erased-ids';
import type { Keyring } from '@/lib/server/platform/crypto/keyring';
import { type Queries, sql } from '@/lib/server/platform/database/database';
import { spellingsOf } from '@/lib/server/ledger/reading/entity-keys';
import { scrubFilters } from './scrub-filters';

export interface Erasing {
  keyring: Keyring;
  tenant: string;
  now: Date;
  /** No worker can be sending, as in a database that has just been restored, so a claim means nothing. */
  claimsAreStale: boolean;
}

const WHY = 'Its payload was erased.';

async function clearKeys(tx: Queries, tenant: string, ids: readonly string[]): Promise<void> {
  const [cleared] = await tx.$queryRaw<{ entity_keys: string[]; others: string[] }[]>`
    WITH before AS (
      SELECT ${spellingsOf(sql`entity_key`, sql`source_id`)} || entity_alias AS entity_keys, event_key FROM events WHERE id = ANY(${ids}::uuid[])
    ), cleared AS (
      UPDATE events SET (entity_key, entity_alias, event_key, key_scope, provider_delivery_id, sequence, sequence_rank, channels) = (NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL)
      WHERE id = ANY(${ids}::uuid[]) AND num_nonnulls(entity_key, event_key, provider_delivery_id, sequence, channels) > 0
    ), matches AS (
      DELETE FROM body_matches WHERE event_id = ANY(${ids}::uuid[])
    ), hashes AS (
      DELETE FROM search_hashes WHERE event_id = ANY(${ids}::uuid[]) RETURNING hash
    )
    SELECT ARRAY(SELECT DISTINCT key FROM before, unnest(entity_keys) AS key WHERE key IS NOT NULL) AS entity_keys,
           ARRAY(SELECT event_key FROM before WHERE event_key IS NOT NULL UNION SELECT 'hash:' || encode(hash, 'hex') FROM hashes) AS others`;
  const { entity_keys = [], others = [] } = cleared ?? {};
  await eraseEntryKeys(tx, ids);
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
  await dropErased(tx, ids, { now, claimsAreStale });
  const { ids: deliveryIds, busy } = await lockDeliveries(tx, ids);
  const hadPayload = await removePrivateBytes(tx, { eventIds: ids, deliveryIds, now }, WHY);
  await closeDeadLettersOf(tx, deliveryIds, { by: SYSTEM.name, at: now, reason: WHY });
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
    records: await recordsToMark(keyring, tx, 'events', ids),
    markOf: (event) =>
      (hadPayload.has(uuidOf(event)) ? MARK.payloadRemoved : 0) |
      (busy.has(uuidOf(event)) ? 0 : MARK.keysErased),
  });
  return [...busy];
}

import { MARK } from '@/lib/domain/compliance/seals';
import { PARKED_REASONS } from '@/lib/domain/delivery/delivery';
import { markRecords, recordsToMark } from '@/lib/server/compliance/seals/mark-records';
import { type Removal, removePrivateBytes, removeRecords } from '@/lib/server/ledger/transitions/remove';
import type { Keyring } from '@/lib/server/platform/crypto/keyring';
import { type Queries, uuidArray } from '@/lib/server/platform/database/database';

const PURGED = 'Its payload was purged when its retention time was up.';

export async function purgePayloads(keyring: Keyring, tx: Queries, removal: Removal): Promise<number> {
  const removed = await removePrivateBytes(tx, removal, PURGED);
  // The provider's retry would revive a parked delivery that has nothing to send. With the key free, it is a new event.
  await tx.$executeRaw`
    UPDATE events SET key_scope = NULL WHERE source_id IS NOT NULL AND key_scope IS NOT NULL AND id = ANY(ARRAY(
      SELECT event_id FROM deliveries d
      WHERE id = ANY(${uuidArray(removal.deliveryIds)}) AND superseded_by IS NULL
        AND dropped_reason = ANY(${PARKED_REASONS}::dropped_reason[])
        AND NOT EXISTS (SELECT FROM reconciliations WHERE delivery_id = d.id)
    ))`;
  const records = await recordsToMark(keyring, tx, 'events', [...removed]);
  await markRecords(keyring, tx, { table: 'events', records, markOf: () => MARK.payloadRemoved });
  return removed.size;
}

export async function purgeRecords(keyring: Keyring, tx: Queries, removal: Removal): Promise<number> {
  const { eventIds, deliveryIds } = removal;
  // Sent together, so that the database works on one while this thread reads another's answer.
  const [events, attempts] = await Promise.all([
    recordsToMark(keyring, tx, 'events', eventIds),
    recordsToMark(keyring, tx, 'attempts', deliveryIds),
    removePrivateBytes(tx, removal, PURGED),
  ]);
  await removeRecords(tx, removal);
  await markRecords(keyring, tx, { table: 'events', records: events, markOf: () => MARK.removed });
  await markRecords(keyring, tx, { table: 'attempts', records: attempts, markOf: () => MARK.removed });
  return events.length;
}

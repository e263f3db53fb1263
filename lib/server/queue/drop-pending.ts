import type { DroppedReason } from '@/lib/domain/delivery';
import type { QuarantineReason } from '@/lib/domain/quarantine';
import type { ItemState } from '@/lib/domain/recovery';
import { type Queries, type Sql } from '@/lib/server/platform/database';
import { type HeldItem, quarantineItems } from '@/lib/server/quarantine/quarantine-items';

/** What becomes of a run's item whose delivery is dropped. */
const ITEM_FATE = {
  endpoint_disabled: { state: 'cancelled' },
  run_cancelled: { state: 'cancelled' },
  superseded: { state: 'skipped' },
  endpoint_deleted: { state: 'quarantined', quarantined_for: 'endpoint_deleted' },
  transform_error: { state: 'quarantined', quarantined_for: 'transform_error' },
  payload_purged: { state: 'quarantined', quarantined_for: 'payload_purged' },
  payload_unreadable: { state: 'quarantined', quarantined_for: 'payload_unreadable' },
  quarantined: { state: 'quarantined', quarantined_for: 'canary_failed' },
} as const satisfies Partial<Record<DroppedReason, Fate>>;

interface Fate {
  state: ItemState;
  quarantined_for?: QuarantineReason;
}

export interface Drop {
  /** A condition on the queue row `q`. It must leave out rows that another worker has claimed: they may be in flight. */
  where: Sql;
  reason: keyof typeof ITEM_FATE;
  limit?: number;
  now: Date;
}

/** The one way for a pending delivery to end without an attempt. Run it in a transaction. Gives the dropped ids. */
export async function dropPending(tx: Queries, { where, reason, limit, now }: Drop): Promise<string[]> {
  const { state, quarantined_for }: Fate = ITEM_FATE[reason];
  const dropped = await tx.$queryRaw<(Omit<HeldItem, 'run_id' | 'reason'> & { run_id: string | null })[]>`
    WITH taken AS (
      DELETE FROM queue WHERE delivery_id = ANY(ARRAY(
        SELECT delivery_id FROM queue q WHERE ${where} LIMIT ${limit ?? null} FOR UPDATE
      ))
      RETURNING delivery_id
    ), dropped AS (
      UPDATE deliveries
      SET status = 'dropped', dropped_reason = ${reason}::dropped_reason,
          missed_at = coalesce(missed_at, ${reason === 'endpoint_disabled' ? now : null}::timestamptz)
      WHERE id = ANY(ARRAY(SELECT delivery_id FROM taken))
      RETURNING id, event_id, tenant, run_id
    ), items AS (
      UPDATE selection_items item
      SET state = ${state}::item_state, quarantined_for = ${quarantined_for ?? null}::quarantine_reason
      FROM dropped JOIN runs ON runs.id = dropped.run_id
      WHERE item.selection_id = runs.selection_id AND item.sent_delivery_id = dropped.id AND item.state = 'enqueued'
      RETURNING dropped.id
    )
    SELECT id AS delivery_id, event_id, tenant, CASE WHEN id IN (SELECT id FROM items) THEN run_id END AS run_id FROM dropped`;
  if (quarantined_for) {
    const held = dropped.flatMap(({ run_id, ...item }) =>
      run_id ? { ...item, run_id, reason: quarantined_for } : [],
    );
    await quarantineItems(tx, held, now);
  }
  return dropped.map(({ delivery_id }) => delivery_id);
}

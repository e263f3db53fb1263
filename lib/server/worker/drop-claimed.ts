import type { DroppedReason } from '@/lib/domain/delivery';
import { sql, transaction } from '@/lib/server/platform/database';
import type { Platform } from '@/lib/server/platform/platform';
import { sealContent } from '@/lib/server/platform/private-bytes';
import { dropPending } from '@/lib/server/queue/drop-pending';
import type { Claimed } from '@/lib/server/queue/job';

export interface Unsendable {
  job: Claimed;
  reason: Extract<DroppedReason, 'payload_purged' | 'payload_unreadable' | 'transform_error'>;
  transformError?: { event_id: string; message: string };
}

/** Drops deliveries that this worker has claimed and cannot send. */
export async function dropClaimed({ db, keyring, clock }: Platform, batch: Unsendable[]): Promise<void> {
  await transaction(db, async (tx) => {
    for (const reason of new Set(batch.map(({ reason }) => reason))) {
      const group = batch.filter((one) => one.reason === reason);
      const where = sql`q.delivery_id = ANY(${group.map(({ job }) => job.delivery_id)}::uuid[])
        AND q.claim = ANY(${group.map(({ job }) => job.claim)}::bigint[])`;
      const dropped = new Set(await dropPending(tx, { where, reason, now: clock.now() }));
      const errors = group.flatMap(({ job: { delivery_id }, transformError: error }) =>
        error && dropped.has(delivery_id)
          ? {
              delivery_id,
              kind: 'transform_error' as const,
              sealed: sealContent(keyring, error.event_id, 'transform_error', error.message),
            }
          : [],
      );
      await tx.deliveryContent.deleteMany({
        where: { delivery_id: { in: [...dropped] }, kind: 'transform_error' },
      });
      await tx.deliveryContent.createMany({ data: errors });
    }
  });
}

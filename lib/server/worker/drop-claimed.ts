import { sql, transaction } from '@/lib/server/platform/database';
import type { Platform } from '@/lib/server/platform/platform';
import { sealContent } from '@/lib/server/platform/private-bytes';
import { dropPending } from '@/lib/server/queue/drop-pending';
import type { Claimed } from '@/lib/server/queue/job';

export interface Unsendable {
  job: Claimed;
  /** Set when the transform is why; otherwise the payload is gone. */
  transformError?: { event_id: string; message: string };
}

/** Drops deliveries that this worker has claimed and cannot send. */
export async function dropClaimed({ db, keyring, clock }: Platform, batch: Unsendable[]): Promise<void> {
  await transaction(db, async (tx) => {
    for (const reason of ['payload_purged', 'transform_error'] as const) {
      const group = batch.filter(
        ({ transformError }) => Boolean(transformError) === (reason === 'transform_error'),
      );
      if (group.length === 0) continue;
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

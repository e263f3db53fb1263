import type { Queries } from '@/lib/server/platform/database';
import { endpointIdsOf } from './control-run';
import type { FullRun, FullShare } from './run-view';

/** Ends these shares' holds. Canaries that failed for good make way for others; those still on their ladder go now. */
export async function releaseHolds(tx: Queries, run: FullRun, shares: FullShare[], now: Date): Promise<void> {
  const endpoint_id = { in: endpointIdsOf(shares) };
  await tx.selectionItem.updateMany({
    where: {
      selection_id: run.selection_id,
      endpoint_id,
      canary: true,
      OR: [{ state: { in: ['exhausted', 'quarantined'] } }, { outcome: 'rejected' }],
    },
    data: { canary: false },
  });
  await tx.queueEntry.updateMany({
    where: {
      endpoint_id: { in: endpointIdsOf(shares.filter(({ canary_passed }) => !canary_passed)) },
      track: run.id,
      claim: null,
    },
    data: { due_at: now, planned_at: now },
  });
  await tx.runShare.updateMany({
    where: { run_id: run.id, endpoint_id },
    data: { hold_cause: null, hold_reason: null, releases: { increment: 1 } },
  });
}

import { eventIdOf } from '@/lib/domain/ids';
import { Refusal } from '@/lib/domain/refusal';
import type { UseCase } from '@/lib/server/access/use-case';
import { sql } from '@/lib/server/platform/database';
import { quarantineItems } from '@/lib/server/quarantine/quarantine-items';
import { dropPending } from '@/lib/server/queue/drop-pending';
import { controlRun, endpointIdsOf, namedEndpoints, sharesOf } from './control-run';
import { releaseHolds } from './release-holds';

export const confirmCanary: UseCase<'confirmCanary'> = (context, input) =>
  controlRun(context, input, async (tx, run) => {
    const waiting = sharesOf(run, input.endpoint_id).filter(
      ({ canary_awaits, hold_cause }) => canary_awaits && !hold_cause,
    );
    if (waiting.length === 0)
      throw new Refusal(
        'conflict',
        'No canary of this run has been accepted and is waiting for a confirmation.',
      );
    await tx.runShare.updateMany({
      where: { run_id: run.id, endpoint_id: { in: endpointIdsOf(waiting) } },
      data: { canary_passed: true, canary_awaits: null },
    });
    return namedEndpoints(waiting);
  });

export const redrawCanary: UseCase<'redrawCanary'> = (context, input) =>
  controlRun(context, input, async (tx, run) => {
    const { now } = context;
    const failed = sharesOf(run, input.endpoint_id).filter(
      ({ hold_cause }) => hold_cause === 'canary_failed',
    );
    if (failed.length === 0) throw new Refusal('conflict', 'No canary of this run has failed.');
    const endpointIds = endpointIdsOf(failed);

    const onLadder = sql`q.endpoint_id = ANY(${endpointIds}::uuid[]) AND q.track = ${run.id}::uuid AND q.claim IS NULL
      AND (SELECT attempts FROM deliveries WHERE id = q.delivery_id) > 0`;
    const dropped = await dropPending(tx, { where: onLadder, reason: 'quarantined', now });
    const exhausted = await tx.selectionItem.updateManyAndReturn({
      where: {
        selection_id: run.selection_id,
        endpoint_id: { in: endpointIds },
        canary: true,
        state: 'exhausted',
      },
      data: { state: 'quarantined', quarantined_for: 'canary_failed' },
    });
    const held = failed.flatMap(({ endpoint }) =>
      exhausted
        .filter(({ endpoint_id }) => endpoint_id === endpoint.id)
        .map(({ sent_delivery_id, delivery_id }) => ({
          run_id: run.id,
          delivery_id: sent_delivery_id ?? delivery_id,
          event_id: eventIdOf(delivery_id),
          tenant: endpoint.tenant,
          reason: 'canary_failed' as const,
        })),
    );
    await quarantineItems(tx, held, now);
    await releaseHolds(tx, run, failed, now);
    return { ...namedEndpoints(failed), quarantined: dropped.length + held.length };
  });

import { eventIdOf, toPublicId } from '@/lib/domain/ids';
import { found, Refusal } from '@/lib/domain/refusal';
import { tenantsOf } from '@/lib/server/access/tenancy';
import type { UseCase } from '@/lib/server/access/use-case';
import type { Queries } from '@/lib/server/platform/database';
import type { Reconciliation } from '@/lib/server/platform/generated/client';

/** A reconciled delivery is left out of later recoveries, and whatever was open about it is closed. */
export async function markReconciled(
  tx: Queries,
  ids: string[],
  mark: Omit<Reconciliation, 'delivery_id'>,
): Promise<void> {
  const { reconciled_by, note, created_at } = mark;
  const open = { delivery_id: { in: ids }, closed_at: null };
  await tx.reconciliation.createMany({
    data: ids.map((delivery_id) => ({ ...mark, delivery_id })),
    skipDuplicates: true,
  });
  await tx.delivery.updateMany({
    where: { id: { in: ids }, missed_at: { not: null } },
    data: { missed_at: null },
  });
  await tx.deadLetter.updateMany({
    where: open,
    data: { closed_at: created_at, closed_by: reconciled_by, closing_reason: note },
  });
  await tx.quarantineEntry.updateMany({
    where: { ...open, event_id: { in: ids.map(eventIdOf) } },
    data: { closed_at: created_at, decision: 'reconciled', decided_by: reconciled_by, decision_reason: note },
  });
}

export const reconcileDelivery: UseCase<'reconcileDelivery'> = (
  { actor, change, now },
  { id, note, incident },
) =>
  change(async (tx, record) => {
    // Locked, so that a run or a retry cannot take it up between the check and the mark.
    await tx.$executeRaw`SELECT FROM deliveries WHERE id = ${id}::uuid FOR NO KEY UPDATE`;
    const delivery = found(await tx.delivery.findFirst({ where: { id, ...tenantsOf(actor) } }), 'delivery');
    if (delivery.status === 'pending') throw new Refusal('conflict', 'This delivery is still being tried.');
    const earlier = await tx.reconciliation.findUnique({ where: { delivery_id: id } });
    if (earlier)
      throw new Refusal('conflict', `${earlier.reconciled_by} has already marked this delivery reconciled.`);
    const mark = { reconciled_by: actor.name, note, created_at: now };
    await markReconciled(tx, [id], mark);
    record({ target: toPublicId('dlv', id), tenants: [delivery.tenant], incident, reason: note });
    return mark;
  });

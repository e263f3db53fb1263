import { newId } from '@/lib/domain/ids';
import { QUARANTINE_DUE_MS, QUARANTINE_RULES, type QuarantineReason } from '@/lib/domain/quarantine';
import { later } from '@/lib/server/platform/clock';
import type { Queries } from '@/lib/server/platform/database';
import type { QuarantineEntry } from '@/lib/server/platform/generated/client';

type NewEntry = Pick<
  QuarantineEntry,
  'id' | 'reason' | 'detail' | 'next_decision' | 'owner' | 'due_at' | 'created_at'
>;

export function newQuarantineEntry(reason: QuarantineReason, owner: string, now: Date): NewEntry {
  return {
    ...QUARANTINE_RULES[reason],
    id: newId(now),
    reason,
    owner,
    created_at: now,
    due_at: later(now, QUARANTINE_DUE_MS),
  };
}

export interface HeldItem {
  run_id: string;
  delivery_id: string;
  event_id: string;
  tenant: string;
  reason: QuarantineReason;
}

/** Opens an entry for each item that a run holds back. Its owner is the run's executor. */
export async function quarantineItems(tx: Queries, items: readonly HeldItem[], now: Date): Promise<void> {
  if (items.length === 0) return;
  const runs = await tx.run.findMany({
    where: { id: { in: [...new Set(items.map(({ run_id }) => run_id))] } },
  });
  await tx.quarantineEntry.createMany({
    data: runs.flatMap((run) =>
      items
        .filter(({ run_id }) => run_id === run.id)
        .map((item) => ({ ...item, ...newQuarantineEntry(item.reason, run.executed_by, now) })),
    ),
  });
}

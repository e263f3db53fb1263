import { lock, transaction } from '@/lib/server/platform/database';
import type { Platform } from '@/lib/server/platform/platform';

/** A selection that was never executed keeps its record and digest. Its items, which may be a million, are deleted. */
export async function expireSelections({ db, clock }: Platform): Promise<void> {
  const lapsed = {
    status: { in: ['awaiting_approval' as const, 'approved' as const] },
    expires_at: { lte: clock.now() },
  };
  for (const { id } of await db.selection.findMany({ where: lapsed, select: { id: true } })) {
    await transaction(db, async (tx) => {
      await lock(tx, `selection:${id}`);
      const { count } = await tx.selection.updateMany({
        where: { id, ...lapsed },
        data: { status: 'expired' },
      });
      if (count === 0) return;
      await tx.selectionItem.deleteMany({ where: { selection_id: id } });
      await tx.itemTally.deleteMany({ where: { selection_id: id } });
    });
  }
}

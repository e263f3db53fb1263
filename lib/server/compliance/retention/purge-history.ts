import { firstIdAt } from '@/lib/domain/ids';
import { daysBefore, daysOf, PURGE_STAGES } from '@/lib/domain/compliance/retention';
import { SYSTEM } from '@/lib/server/access/actors/actor';
import type { AuditDraft } from '@/lib/server/access/audit/append-audit';
import { audited } from '@/lib/server/access/audit/audited';
import type { Queries } from '@/lib/server/platform/database/database';
import type { Platform } from '@/lib/server/platform/platform';
import { currentPolicy } from '@/lib/server/access/current-policy';
import { sealHistory } from '@/lib/server/compliance/seals/seal-history';
import { BEFORE_EVERY_ID, nextDue, nextReleased, safeCursor } from './find-due';
import { useIndexes } from './keepers';
import { lockPolicy, requireAuditedPolicy } from './lawful-policy';
import { purgeEvents, type PurgeRule } from './purge-events';

type Walk = Pick<PurgeRule, 'retention_class' | 'stage'>;

/** Gives the id that the walk has reached, or null when nothing was left to do. */
async function purgeBatch(
  { keyring, clock }: Platform,
  tx: Queries,
  record: (draft: AuditDraft) => void,
  { reached, ...walk }: Walk & { reached: string | undefined },
): Promise<string | null> {
  const policy = await lockPolicy(tx);
  const times = policy.retention_classes[walk.retention_class];
  if (!times) return null;
  const now = clock.now();
  const days = daysOf(times, walk.stage);
  const rule = {
    ...walk,
    now,
    dueBefore: firstIdAt(daysBefore(now, days)),
    evidenceSince: daysBefore(now, policy.evidence_days),
  };
  const where = { retention_class_stage: walk };
  const cursor = await tx.purgeCursor.findUnique({ where });
  const stored = cursor?.after_id ?? BEFORE_EVERY_ID;
  const after = reached ?? safeCursor(rule, stored);

  await useIndexes(tx);
  const { ids, last } = await nextDue(tx, rule, after);
  const due = last ? ids : await nextReleased(tx, rule);
  if (due.length > 0) await requireAuditedPolicy(tx, policy);
  const purged = due.length > 0 ? await purgeEvents(keyring, tx, rule, due) : 0;

  // The trail gets an entry with the first deletion under each version of the policy, and then one a day.
  const isNews =
    purged > 0 &&
    (cursor?.audited_version !== policy.version || (cursor.audited_at ?? now) <= daysBefore(now, 1));
  const progress = {
    after_id: safeCursor(rule, last ?? after),
    purged: Number(cursor?.purged ?? 0) + purged,
    ...(purged > 0 && { purged_at: now }),
    ...(isNews && { audited_version: policy.version, audited_at: now }),
  };
  if (purged > 0 || progress.after_id !== stored)
    await tx.purgeCursor.upsert({ where, create: { ...walk, ...progress }, update: progress });
  if (isNews) {
    const details = { ...walk, days, policy_version: policy.version, purged_so_far: progress.purged };
    record({ action: 'retention.applied', target: 'policy', tenants: [], details });
  }
  return last ?? (due.length > 0 ? after : null);
}

/** Each batch commits by itself, and whoever waits for its locks then gets them before the next one does. */
export async function purgeHistory(platform: Platform, stopping: AbortSignal): Promise<void> {
  await sealHistory(platform, stopping);
  const { retention_classes } = await currentPolicy(platform.db);
  for (const retention_class of Object.keys(retention_classes)) {
    for (const stage of PURGE_STAGES) {
      for (let reached: string | undefined; !stopping.aborted;) {
        const walk = { retention_class, stage, reached };
        const next = await audited(platform, SYSTEM, (tx, record) => purgeBatch(platform, tx, record, walk));
        if (next === null) break;
        reached = next;
      }
    }
  }
}

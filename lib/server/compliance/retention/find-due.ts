import { firstIdAt } from '@/lib/domain/ids';
import { joinedIds, type Queries, splitIds, sql } from '@/lib/server/platform/database/database';
import { later } from '@/lib/util/time';
import { keeperName } from './keepers';
import type { PurgeRule } from './purge-events';

const BATCH = 4000;
export const BEFORE_EVERY_ID = firstIdAt(new Date(0));

/** An event's id is made before it commits, so the newest stretch may still get events. */
const UNSETTLED_MS = 120_000;

const lower = (one: string, other: string): string => (one < other ? one : other);

/** Where a later run may start. It moves back when a time was lengthened, or the clock was put back. */
export function safeCursor({ dueBefore, now }: PurgeRule, after: string): string {
  return lower(lower(after, dueBefore), firstIdAt(later(now, -UNSETTLED_MS)));
}

/** The class's events among the next batch of all classes' events, so that a rare class never makes a long query. */
export async function nextDue(
  tx: Queries,
  { retention_class, dueBefore }: PurgeRule,
  after: string,
): Promise<{ ids: string[]; last: string | undefined }> {
  const [batch] = await tx.$queryRaw<{ ids: string | null; last: string | null }[]>`
    SELECT ${joinedIds(sql`id`, sql`retention_class = ${retention_class}`)} AS ids, max(id::text COLLATE "C") AS last
    FROM (SELECT id, retention_class FROM events WHERE id > ${after}::uuid AND id < ${dueBefore}::uuid ORDER BY id LIMIT ${BATCH}) batch`;
  return { ids: splitIds(batch?.ids), last: batch?.last ?? undefined };
}

/** Kept events that may be free now. What an incident keeps is not looked at again until the incident lets go. */
export async function nextReleased(tx: Queries, rule: PurgeRule): Promise<string[]> {
  const { retention_class, stage, dueBefore, evidenceSince, now } = rule;
  const keeper = keeperName(sql`i.ticket`, sql`i.tenant`);
  const rows = await tx.$queryRaw<{ event_id: string }[]>`
    WITH kept AS NOT MATERIALIZED (
      SELECT * FROM kept_events
      WHERE retention_class = ${retention_class} AND stage = ${stage}::purge_stage AND event_id < ${dueBefore}::uuid
    )
    (SELECT event_id FROM kept WHERE recheck_at <= ${now} ORDER BY recheck_at LIMIT ${BATCH})
    UNION ALL
    SELECT released.event_id
    FROM incidents i
    CROSS JOIN LATERAL (
      SELECT ${keeper}, true WHERE NOT i.legal_hold UNION ALL SELECT ${keeper}, false WHERE i.closed_at <= ${evidenceSince}
      -- The first release noted only the ticket. One more look at such an event notes its tenant too.
      UNION ALL VALUES (i.ticket, true), (i.ticket, false)
    ) ended(keeper, hold)
    CROSS JOIN LATERAL (SELECT event_id FROM kept WHERE incident = ended.keeper AND legal_hold = ended.hold LIMIT ${BATCH}) released
    LIMIT ${BATCH}`;
  return rows.map(({ event_id }) => event_id);
}

import type pg from 'pg';
import { later } from '@/lib/server/platform/clock';
import type { WaitingTrack } from './survey-queue';

/** Workers' clocks may differ by this much without anything being moved. */
const TOLERANCE_MS = 5000;

const REPLAN = `
  UPDATE queue SET due_at = $3::timestamptz + greatest(due_at - planned_at, '0'), planned_at = $3
  WHERE endpoint_id = $1 AND track = $2 AND claim IS NULL AND planned_at > $4`;

/** After a clock goes back, a wait that was planned before would last too long by as much. It starts over from now. */
export async function replanAfterClockJump(
  hot: pg.Pool,
  heads: readonly WaitingTrack[],
  now: Date,
): Promise<void> {
  const future = later(now, TOLERANCE_MS);
  for (const { endpoint_id, track, planned_at } of heads) {
    if (planned_at && planned_at > future) await hot.query(REPLAN, [endpoint_id, track, now, future]);
  }
}

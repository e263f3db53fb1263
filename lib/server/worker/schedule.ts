import { foldDeliveryCounts } from '@/lib/server/deliveries/rollups';
import { disableFailingEndpoints } from '@/lib/server/endpoints/disable-endpoint';
import { forgetLapsedAccess } from '@/lib/server/members/forget-lapsed-access';
import { expireSelections } from '@/lib/server/recovery/expire-selections';
import { foldTallies } from '@/lib/server/recovery/tallies';
import type { Services } from '@/lib/server/services';

/** Work that one worker at a time does. It keeps its progress in the database, so any run may be cut short. */
export interface BackgroundJob {
  everyMs: number;
  /** A long one looks at `stopping` between its batches. */
  run: (services: Services, stopping: AbortSignal) => Promise<void>;
}

export const SCHEDULE = {
  'disable-failing-endpoints': { everyMs: 1000, run: disableFailingEndpoints },
  'fold-delivery-counts': { everyMs: 2000, run: ({ db }) => foldDeliveryCounts(db) },
  'fold-item-tallies': { everyMs: 2000, run: ({ db }) => foldTallies(db) },
  'expire-selections': { everyMs: 60_000, run: expireSelections },
  'forget-lapsed-access': { everyMs: 3_600_000, run: forgetLapsedAccess },
} satisfies Record<string, BackgroundJob>;

export type JobName = keyof typeof SCHEDULE;

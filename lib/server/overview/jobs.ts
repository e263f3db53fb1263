import type { BackgroundJob } from '@/lib/server/platform/background-job';

export const OVERVIEW_JOBS = {} satisfies Record<string, BackgroundJob>;

import type { BackgroundJob } from '@/lib/server/platform/background-job';

export const ALERTS_JOBS = {} satisfies Record<string, BackgroundJob>;

import type { BackgroundJob } from '@/lib/server/platform/background-job';

export const SEALS_JOBS = {} satisfies Record<string, BackgroundJob>;

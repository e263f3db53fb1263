import type { BackgroundJob } from '@/lib/server/platform/background-job';

export const RETENTION_JOBS = {} satisfies Record<string, BackgroundJob>;

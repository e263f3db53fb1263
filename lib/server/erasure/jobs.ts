import type { BackgroundJob } from '@/lib/server/platform/background-job';

export const ERASURE_JOBS = {} satisfies Record<string, BackgroundJob>;

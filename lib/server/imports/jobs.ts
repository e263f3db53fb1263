import type { BackgroundJob } from '@/lib/server/platform/background-job';

export const IMPORTS_JOBS = {} satisfies Record<string, BackgroundJob>;

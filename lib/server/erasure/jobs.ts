import type { BackgroundJob } from '@/lib/server/platform/background-job';
import { advanceErasures } from './advance-erasure';

export const ERASURE_JOBS = {
  'advance-erasures': { everyMs: 1000, run: advanceErasures },
} satisfies Record<string, BackgroundJob>;

import type { Services } from '@/lib/server/services';

/** Work that one worker at a time does. It keeps its progress in the database, so any run may be cut short. */
export interface BackgroundJob {
  everyMs: number;
  /** A long one looks at `stopping` between its batches. */
  run: (services: Services, stopping: AbortSignal) => Promise<void>;
}

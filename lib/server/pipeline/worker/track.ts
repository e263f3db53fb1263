import { isTimed } from '@/lib/server/ledger/queue/tracks';
import type { Body, Job } from './job';
import type { Holding } from './job-memory';

export interface ReadyJob {
  job: Job;
  body: Body;
  holding: Holding;
}

/** Long enough for the commits that are under way to end and be claimed. */
const OVERTAKING_MS = 100;

/** A lane's view of one track of the queue: what it has claimed from it, and when more is due. */
export class Track {
  ready: ReadyJob[] = [];
  /** Jobs on their way into `ready`: being stored by intake, or transformed. */
  incoming = 0;
  /** When the first unclaimed row is due, in milliseconds of the clock; null when none is known. */
  dueAt: number | null = null;
  /** No unclaimed row is known to be due before this. A claim starts here, and so passes over no dead rows. */
  dueFrom = 0;
  /** A statement that claims or drops its rows is under way. */
  fetching = false;

  private readonly isTimed: boolean;
  private caughtUpAt = -Infinity;

  constructor(readonly id: string) {
    this.isTimed = isTimed(id);
  }

  get onHand(): number {
    return this.ready.length + this.incoming;
  }

  /** `at` is no later than the `due_at` of the rows meant; 0 will always do. */
  noteDue(at: number): void {
    this.dueFrom = Math.min(this.dueFrom, at);
    this.dueAt = this.isTimed ? Math.min(this.dueAt ?? at, at) : 0;
  }

  /**
   * A claim took a crowd and left nothing. Under such load some commit is always on its way to the queue, so if new
   * deliveries always waited behind those, they would never be handed over again.
   */
  noteCaughtUp(): void {
    this.caughtUpAt = performance.now();
  }

  /** Whether a new delivery may go ahead of whatever is in the queue. */
  get isClear(): boolean {
    return (this.dueAt === null && !this.fetching) || performance.now() - this.caughtUpAt < OVERTAKING_MS;
  }

  hasBacklog(now: number): boolean {
    return this.fetching || (this.dueAt !== null && this.dueAt <= now);
  }
}

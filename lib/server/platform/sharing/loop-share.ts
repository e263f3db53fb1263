import { endOfTurn } from '@/lib/server/platform/runtime/end-of-turn';
import type { Sharer } from './sharer';

interface Share {
  started: number;
  waiting: (() => void)[];
}

/**
 * Lets each tenant start only so many requests in one turn of the event loop. An event takes several turns to be stored
 * and sent, so one tenant's many connections would otherwise make everyone's wait several times as long as they take.
 * The next turn follows at once, so this limits no rate.
 */
export class LoopShare {
  private readonly shares = new Map<string, Share>();

  constructor(private readonly perTurn: number) {}

  /** A tenant's work starts in the order that it came. */
  take<Result>({ tenant }: Sharer, work: () => Promise<Result>): Promise<Result> {
    if (this.shares.size === 0) void this.renewEachTurn();
    const share = this.shares.get(tenant) ?? { started: 0, waiting: [] };
    this.shares.set(tenant, share);
    if (share.started++ < this.perTurn) return work();
    return new Promise<void>((start) => share.waiting.push(start)).then(work);
  }

  private async renewEachTurn(): Promise<void> {
    do {
      await endOfTurn();
      for (const [tenant, share] of this.shares) {
        const next = share.waiting.splice(0, this.perTurn);
        share.started = next.length;
        if (next.length === 0) this.shares.delete(tenant);
        for (const start of next) start();
      }
    } while (this.shares.size > 0);
  }
}

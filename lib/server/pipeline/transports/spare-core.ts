// Writing a request and reading its answer is about a fifth of the main thread's work on an event. While that thread
// is full and a core is spare, a thread of its own does it. Passing a request over costs a little CPU and two hops, so
// at any other time nothing is passed, and until the first such time there is no thread.

import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import { performance } from 'node:perf_hooks';
import { Worker } from 'node:worker_threads';
import { packageRoot } from '@/lib/server/platform/runtime/package-root';
import type { EgressSettings } from './egress';
import type { Exchange, OutboundRequest } from './exchange';
import { inBatches, type Order, type Reply } from './sending-protocol';

/** Copying a larger body would cost the main thread what it saves. */
const MAX_BODY_BYTES = 32 * 1024;
const BUSY_UTILIZATION = 0.8;
const SAMPLE_MS = 500;
/** Being relieved makes the main thread look less busy, so relief outlasts its cause. */
const RELIEF_MS = 10_000;

/** Null with two cores or fewer, which the main thread and PostgreSQL fill between them. */
export function watchForStrain(): (() => boolean) | null {
  if (availableParallelism() <= 2) return null;
  let last = { at: performance.now(), utilization: performance.eventLoopUtilization() };
  let strainedUntil = 0;
  return () => {
    const at = performance.now();
    if (at - last.at > SAMPLE_MS) {
      const { utilization } = performance.eventLoopUtilization(last.utilization);
      if (utilization > BUSY_UTILIZATION) strainedUntil = at + RELIEF_MS;
      last = { at, utilization: performance.eventLoopUtilization() };
    }
    return at < strainedUntil;
  };
}

export class SpareCore {
  private readonly waiting = new Map<number, (answer: Exchange) => void>();
  private lastId = 0;
  private thread: Worker | undefined;
  /** Set once the thread is ready. */
  private order: ((order: Order) => void) | undefined;

  constructor(
    private readonly settings: EgressSettings,
    private readonly isWanted: () => boolean,
  ) {}

  /** As `exchange`, through that thread's own address guard. Null when the caller should send it itself. */
  exchange(
    isInternal: boolean,
    { method, url, headers, body, timeoutMs }: OutboundRequest,
  ): Promise<Exchange> | null {
    if (body.length > MAX_BODY_BYTES || !this.isWanted()) return null;
    this.thread ??= this.start();
    if (!this.order) return null;
    const id = ++this.lastId;
    this.order([id, isInternal, method, url.href, headers, body.toString('latin1'), timeoutMs]);
    return new Promise((resolve) => this.waiting.set(id, resolve));
  }

  async close(): Promise<void> {
    await this.thread?.terminate();
  }

  /** An error on the thread is left unhandled. It ends the process, and the next owner logs what was under way. */
  private start(): Worker {
    const { dnsServers, proxy, allowedNetworks } = this.settings;
    const thread = new Worker(join(packageRoot, 'dist/sending-thread.js'), {
      workerData: { dnsServers, proxy, allowedNetworks },
      execArgv: [],
    });
    return thread.on('message', (replies: Reply[]) => {
      this.order ??= inBatches(thread);
      for (const [id, answer] of replies) {
        const response = answer.response === null ? null : Buffer.from(answer.response, 'latin1');
        this.waiting.get(id)?.({ ...answer, response });
        this.waiting.delete(id);
      }
    });
  }
}

import type { Run, RunEndpoint } from '@/lib/contracts/runs';

export function isOver({ status }: Pick<Run, 'status'>): boolean {
  return status === 'completed' || status === 'cancelled';
}

/** Cancelled with `finish`, and still sending what it had enqueued. */
export function isDraining({ drain, remaining }: Run): boolean {
  return drain === 'finish' && remaining > 0;
}

export function needsAttention(share: RunEndpoint): boolean {
  return !isOver(share) && (share.hold_cause !== null || share.canary_awaits !== null);
}

/** Endpoints go side by side, so the slowest one that is sending decides. Null while none is. */
export function timeLeftMs({ endpoints }: Run): number | null {
  const times = endpoints.flatMap(({ status, remaining, gauges }) =>
    status === 'running' && gauges?.sent_per_second ? (remaining / gauges.sent_per_second) * 1000 : [],
  );
  return times.length > 0 ? Math.max(1000, ...times) : null;
}

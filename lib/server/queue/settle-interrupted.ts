import type { CatalogEndpoint } from '@/lib/server/catalog/entries';
import { failedExchange } from '@/lib/server/outbound/exchange';
import type { Platform } from '@/lib/server/platform/platform';
import type { Claimed } from './job';
import { releaseClaims } from './release-claims';
import { settleAttempts } from './settle-attempts';
import { settlementOf } from './settlement';

interface Orphan extends Claimed {
  claimed_at: Date;
  /** Null when the transform had not run yet, so that nothing can have been sent. */
  body_sha256: string | null;
  transform_version: number;
}

const ORPHANS = `
  SELECT q.delivery_id, q.endpoint_id, q.track, q.claim::float8, q.claimed_at,
         d.attempts, d.max_attempts, d.interruptions, d.last_attempt_no, coalesce(body.part, 0) AS transform_version,
         encode(CASE WHEN d.transform_version > 0 OR (d.transform_version IS NULL AND $3) THEN body.sha256
                     ELSE e.payload_sha256 END, 'hex') AS body_sha256
  FROM queue q
  JOIN deliveries d ON d.id = q.delivery_id
  JOIN events e ON e.id = d.event_id
  LEFT JOIN LATERAL (
    SELECT part, sha256 FROM delivery_contents
    WHERE delivery_id = d.id AND kind = 'body' AND coalesce(part = d.transform_version, $3) ORDER BY part DESC LIMIT 1
  ) body ON true
  WHERE q.endpoint_id = $1 AND q.claim = $2 AND (SELECT epoch FROM leases WHERE endpoint_id = $1) = $4`;

const INTERRUPTED = failedExchange(
  {
    error_class: 'interrupted',
    error: 'The worker stopped while it held this delivery. The request may have been sent.',
  },
  0,
);

/**
 * Logs an `interrupted` attempt for each delivery under a claim that the endpoint's owner does not hold, and
 * queues it again. Says whether there were any.
 */
export async function settleInterrupted(
  { hot, clock }: Platform,
  { endpoint, epoch }: { endpoint: CatalogEndpoint; epoch: number },
  claim: number,
): Promise<boolean> {
  const values = [endpoint.id, claim, endpoint.has_transform, epoch];
  const { rows } = await hot.query<Orphan>({ name: 'find-orphans', text: ORPHANS, values });
  if (rows.length === 0) return false;
  const settlements = rows.flatMap((job) => {
    if (job.body_sha256 === null) return [];
    return settlementOf(
      { job, exchange: INTERRUPTED, schedule: endpoint.retry_schedule, now: clock.now() },
      {
        started_at: job.claimed_at,
        url_id: endpoint.url_id,
        body_sha256: job.body_sha256,
        transform_version: job.transform_version,
        sealed_response: null,
        entity_key: null,
        sequence_rank: null,
      },
    );
  });
  await settleAttempts(hot, settlements);
  await releaseClaims(
    hot,
    rows.filter(({ body_sha256 }) => body_sha256 === null),
  );
  return true;
}

import { randomInt } from 'node:crypto';
import type pg from 'pg';
import type { Endpoint } from '@/lib/server/platform/generated/client';

/** A claimed delivery: enough to log an attempt of it. */
export interface Claimed {
  delivery_id: string;
  endpoint_id: string;
  track: string;
  claim: number;
  attempts: number;
  max_attempts: number;
  interruptions: number;
  last_attempt_no: number;
  expires_at: Date | null;
}

/** Names one claiming statement. Claims that no live worker remembers are the ones to clean up. */
export function newClaim(): number {
  return randomInt(2 ** 48 - 1);
}

interface Orphan extends Claimed {
  claimed_at: Date;
  /** Null when the transform had not run yet, so that nothing can have been sent. */
  body_sha256: Buffer | null;
  transform_version: number;
}

const ORPHANS = `
  SELECT q.delivery_id, q.endpoint_id, q.track, q.claim::float8, q.claimed_at, q.expires_at,
         d.attempts, d.max_attempts, d.interruptions, d.last_attempt_no, coalesce(body.part, 0) AS transform_version,
         CASE WHEN d.transform_version > 0 OR (d.transform_version IS NULL AND $3) THEN body.sha256
              ELSE coalesce(e.genuine_sha256, e.payload_sha256) END AS body_sha256
  FROM queue q
  JOIN deliveries d ON d.id = q.delivery_id
  JOIN events e ON e.id = d.event_id
  LEFT JOIN LATERAL (
    SELECT part, sha256 FROM delivery_contents
    WHERE delivery_id = d.id AND kind = 'body' AND coalesce(part = d.transform_version, $3) ORDER BY part DESC LIMIT 1
  ) body ON true
  WHERE q.endpoint_id = $1 AND q.claim = $2 AND (SELECT epoch FROM leases WHERE endpoint_id = $1) = $4`;

/** The deliveries under a claim that no lane remembers. It finds none unless the caller's lease is the current one. */
export async function findOrphans(
  hot: pg.Pool,
  endpoint: Pick<Endpoint, 'id' | 'has_transform'>,
  { claim, epoch }: { claim: number; epoch: number },
): Promise<Orphan[]> {
  const values = [endpoint.id, claim, endpoint.has_transform, epoch];
  return (await hot.query<Orphan>({ name: 'find-orphans', text: ORPHANS, values })).rows;
}

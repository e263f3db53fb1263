import type pg from 'pg';
import type { DeliveryStatus, ErrorClass } from '@/lib/domain/delivery/delivery';
import type { EndpointStreak } from '@/lib/server/ledger/queue/streaks';
import { RETRIES } from '@/lib/server/ledger/queue/tracks';
import { openEntriesOf } from '@/lib/server/ledger/reading/lineage';
import { FENCE, sql } from '@/lib/server/platform/database/database';
import { arrayParameters, unnestOf } from '@/lib/server/platform/database/unnest';
import { CODE_VERSION } from '@/lib/server/platform/runtime/code-version';

/** One finished attempt and what it does to its delivery: a row for the settle statement. */
export interface Settlement {
  delivery_id: string;
  endpoint_id: string;
  claim: number;
  run_id: string | null;
  status: DeliveryStatus;
  attempts: number;
  interruptions: number;
  next_track: string;
  next_due_at: Date | null;
  planned_at: Date | null;
  not_before: Date | null;
  attempt_no: number;
  started_at: Date;
  duration_ms: number;
  url_id: number;
  status_code: number | null;
  error_class: ErrorClass | null;
  error: string | null;
  body_sha256: Buffer;
  transform_version: number;
  response_bytes: number;
  response_truncated: boolean;
  sealed_response: Buffer | null;
  /** Set when the event has both, so that a success can move its entity's newest sequence on. */
  entity_key: string | null;
  sequence_rank: string | null;
}

const COLUMNS = {
  delivery_id: 'uuid',
  claim: 'bigint',
  run_id: 'uuid',
  status: 'delivery_status',
  attempts: 'int',
  interruptions: 'int',
  next_track: 'uuid',
  next_due_at: 'timestamptz',
  planned_at: 'timestamptz',
  not_before: 'timestamptz',
  attempt_no: 'int',
  started_at: 'timestamptz',
  duration_ms: 'int',
  url_id: 'int',
  status_code: 'int',
  error_class: 'error_class',
  error: 'text',
  body_sha256: 'bytea',
  transform_version: 'int',
  response_bytes: 'int',
  response_truncated: 'bool',
  sealed_response: 'bytea',
  entity_key: 'text',
  sequence_rank: 'numeric',
} as const;

// Everything follows from the queue rows that still carry the caller's claim. So a worker that lost its lease
// writes nothing, and a batch whose reply was lost can be sent again.
const SETTLE = `
  WITH result AS (
    SELECT * FROM ${unnestOf(COLUMNS, 2)}
  ), finished AS (
    DELETE FROM queue q USING result r
    WHERE r.status <> 'pending' AND q.delivery_id = r.delivery_id AND coalesce(q.claim, 0) = r.claim
    RETURNING r.*
  ), waiting AS (
    UPDATE queue q SET claim = NULL, claimed_at = NULL, track = r.next_track, due_at = r.next_due_at,
                       planned_at = r.planned_at, not_before = r.not_before,
                       hurried = CASE WHEN q.track = '${RETRIES}' THEN 0 ELSE q.hurried END
    FROM result r
    WHERE r.status = 'pending' AND q.delivery_id = r.delivery_id AND coalesce(q.claim, 0) = r.claim
    RETURNING r.*
  ), settled AS (
    UPDATE deliveries d
    SET status = r.status, attempts = r.attempts, interruptions = r.interruptions, last_attempt_no = r.attempt_no,
        last_attempt_at = r.started_at, last_status_code = r.status_code, error_class = r.error_class,
        last_error = r.error, transform_version = r.transform_version,
        missed_at = coalesce(d.missed_at, CASE WHEN r.status = 'failed' THEN r.started_at END)
    FROM (SELECT * FROM finished UNION ALL SELECT * FROM waiting) r
    WHERE d.id = r.delivery_id
    RETURNING r.*, d.endpoint_id, d.source_id, d.tenant
  ), logged AS (
    INSERT INTO attempts (delivery_id, attempt_no, endpoint_id, tenant, run_id, created_at, duration_ms, url_id, status_code,
                          error_class, error, body_sha256, response_bytes, response_truncated, code_version)
    SELECT delivery_id, attempt_no, endpoint_id, tenant, run_id, started_at, duration_ms, url_id, status_code,
           error_class, error, body_sha256, response_bytes, response_truncated, $1
    FROM settled
  ), responses AS (
    INSERT INTO delivery_contents (delivery_id, kind, part, sealed)
    SELECT delivery_id, 'response', attempt_no, sealed_response FROM settled WHERE sealed_response IS NOT NULL
  ), heads AS (
    INSERT INTO entity_heads AS head (entity_key, endpoint_id, origin_id, sequence_rank)
    SELECT entity_key, endpoint_id, coalesce(source_id, endpoint_id), max(sequence_rank) FROM settled
    WHERE status = 'delivered' AND entity_key IS NOT NULL AND sequence_rank IS NOT NULL
    GROUP BY 1, 2, 3
    ON CONFLICT (entity_key, endpoint_id, origin_id) DO UPDATE SET sequence_rank = excluded.sequence_rank
    WHERE head.sequence_rank < excluded.sequence_rank
  ), items AS (
    UPDATE selection_items item
    SET attempted = true, prior = CASE WHEN s.status = 'pending' THEN item.prior END,
        state = CASE s.status WHEN 'delivered' THEN 'accepted' WHEN 'failed' THEN 'exhausted' ELSE item.state END
    FROM settled s
    WHERE s.run_id IS NOT NULL AND item.selection_id = (SELECT selection_id FROM runs WHERE id = s.run_id)
      AND item.sent_delivery_id = s.delivery_id
  ), entries AS (
    -- Only now is an item that an earlier run quarantined no longer owed.
    UPDATE quarantine SET closed_at = s.started_at, decision = 'replayed', decided_by = 'system'
    FROM settled s CROSS JOIN LATERAL (${openEntriesOf(sql`s.delivery_id`).text} ${FENCE.text}) entry
    WHERE s.run_id IS NOT NULL AND s.status = 'delivered' AND quarantine.id = entry.id
  ), counted AS (
    -- A run's failures trip its breaker instead, and an interruption is not the consumer's doing.
    SELECT *, max(ordinality) FILTER (WHERE status = 'delivered') OVER (PARTITION BY endpoint_id) AS last_success
    FROM settled
    WHERE status = 'delivered' OR (run_id IS NULL AND error_class IS DISTINCT FROM 'interrupted')
  ), streaks AS (
    SELECT endpoint_id, last_success IS NOT NULL AS was_reset,
           count(*) FILTER (WHERE ordinality > coalesce(last_success, 0)) AS failures,
           min(started_at) FILTER (WHERE ordinality > coalesce(last_success, 0)) AS since,
           max(started_at) FILTER (WHERE status = 'delivered') AS succeeded_at,
           max(started_at) FILTER (WHERE status <> 'delivered') AS failed_at,
           (array_agg(error ORDER BY ordinality DESC) FILTER (WHERE status <> 'delivered'))[1] AS error
    FROM counted GROUP BY 1, 2
  )
  UPDATE endpoint_health h
  SET consecutive_failures = s.failures + CASE WHEN s.was_reset THEN 0 ELSE h.consecutive_failures END,
      failing_since = CASE WHEN s.was_reset THEN s.since ELSE coalesce(h.failing_since, s.since) END,
      last_success_at = greatest(h.last_success_at, s.succeeded_at),
      last_failure_at = greatest(h.last_failure_at, s.failed_at),
      last_error = coalesce(s.error, h.last_error)
  FROM streaks s
  WHERE h.endpoint_id = s.endpoint_id
  RETURNING h.endpoint_id, h.consecutive_failures, h.failing_since`;

/** Logs attempts, moves deliveries and a run's items on, and gives the endpoints' streaks, in one commit. */
export async function settleAttempts(
  hot: pg.Pool,
  settlements: readonly Settlement[],
): Promise<EndpointStreak[]> {
  const values = [CODE_VERSION, ...arrayParameters(COLUMNS, settlements)];
  return (await hot.query<EndpointStreak>({ name: 'settle-attempts', text: SETTLE, values })).rows;
}

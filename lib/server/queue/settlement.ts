import { type DeliveryStatus, type ErrorClass, isAccepted } from '@/lib/domain/delivery';
import { nextAttemptAt } from '@/lib/domain/ladder';
import { type Exchange, responseHeader } from '@/lib/server/outbound/exchange';
import type { Claimed } from './job';
import { RETRIES, runOfTrack } from './tracks';

/** Past this, an interruption spends budget too, so that a delivery that kills its worker cannot loop for ever. */
const FREE_INTERRUPTIONS = 10;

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
  attempt_no: number;
  started_at: Date;
  duration_ms: number;
  url_id: number;
  status_code: number | null;
  error_class: ErrorClass | null;
  error: string | null;
  body_sha256: string;
  transform_version: number;
  response_bytes: number;
  response_truncated: boolean;
  /** Hex. */
  sealed_response: string | null;
  /** Set when the event has both, so that a success can move its entity's newest sequence on. */
  entity_key: string | null;
  sequence_rank: string | null;
}

type SentWith = Pick<
  Settlement,
  | 'started_at'
  | 'url_id'
  | 'body_sha256'
  | 'transform_version'
  | 'sealed_response'
  | 'entity_key'
  | 'sequence_rank'
>;

interface Try {
  job: Claimed;
  exchange: Exchange;
  schedule: readonly number[];
  now: Date;
}

function nextStep({
  job,
  exchange,
  schedule,
  now,
}: Try): Pick<Settlement, 'status' | 'attempts' | 'next_due_at'> {
  if (exchange.error_class === 'interrupted' && job.interruptions < FREE_INTERRUPTIONS) {
    return { status: 'pending', attempts: job.attempts, next_due_at: now };
  }
  const attempts = job.attempts + 1;
  if (isAccepted(exchange.status_code)) return { status: 'delivered', attempts, next_due_at: null };
  const retryAfter = responseHeader(exchange, 'retry-after');
  const next_due_at = nextAttemptAt({
    schedule,
    attempts,
    maxAttempts: job.max_attempts,
    retryAfter,
    now,
    random: Math.random(),
  });
  return { status: next_due_at ? 'pending' : 'failed', attempts, next_due_at };
}

export function settlementOf(attempt: Try, sent: SentWith): Settlement {
  const { job, exchange } = attempt;
  const { status, attempts, next_due_at } = nextStep(attempt);
  const run_id = runOfTrack(job.track);
  return {
    delivery_id: job.delivery_id,
    endpoint_id: job.endpoint_id,
    claim: job.claim,
    run_id,
    status,
    attempts,
    interruptions: job.interruptions + Number(exchange.error_class === 'interrupted'),
    next_track: run_id ?? (attempts === 0 ? job.track : RETRIES),
    next_due_at,
    planned_at: next_due_at && attempt.now,
    attempt_no: job.last_attempt_no + 1,
    started_at: sent.started_at,
    duration_ms: exchange.duration_ms,
    url_id: sent.url_id,
    status_code: exchange.status_code,
    error_class: exchange.error_class,
    error: exchange.error,
    body_sha256: sent.body_sha256,
    transform_version: sent.transform_version,
    response_bytes: exchange.response?.length ?? 0,
    response_truncated: exchange.response_truncated,
    sealed_response: sent.sealed_response,
    entity_key: sent.entity_key,
    sequence_rank: sent.sequence_rank,
  };
}

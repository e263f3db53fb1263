import { failureClass } from '@/lib/contracts/outcomes';
import { OUTCOME_RESULTS } from '@/lib/domain/delivery/delivery';
import { toPublicId } from '@/lib/domain/ids';
import type { OutcomeReport } from '@/lib/server/ledger/transitions/record-outcomes';
import type { Settlement } from '@/lib/server/ledger/transitions/settle';
import type { CatalogEndpoint } from '@/lib/server/pipeline/catalog/entries';
import { withoutRedirectTarget } from '@/lib/server/pipeline/transports/describe-failure';
import { type Exchange, responseHeader } from '@/lib/server/pipeline/transports/exchange';
import type { Parcel, Sender } from '@/lib/server/pipeline/transports/sender';
import { encryptContent } from '@/lib/server/platform/crypto/private-bytes';
import { endOfTurn } from '@/lib/server/platform/runtime/end-of-turn';
import type { Body, Job } from './job';
import { settlementOf } from './settlement';
import type { ReadyJob } from './track';
import type { WorkerServices } from './worker-services';

export interface Attempted {
  exchange: Exchange;
  settlement: Settlement;
  outcome: OutcomeReport | null;
}

type Sendable = Pick<Job, 'event' | 'request' | 'delivery_id' | 'last_attempt_no' | 'provenance'>;

export function parcelOf(
  { job, body }: { job: Sendable; body: Body },
  endpoint: CatalogEndpoint,
  publicUrl: string,
): Parcel {
  const { event, request } = job;
  const id = toPublicId('evt', event.id);
  const isRaw = body.transform_version === 0;
  return {
    message: {
      id,
      type: event.type,
      url: endpoint.destination.url.href,
      contentType: isRaw ? (request.headers['content-type'] ?? null) : 'application/json',
      body: body.bytes,
      original: event.source_id
        ? { method: request.method, url: publicUrl + request.target, headers: request.headers }
        : null,
    },
    bodySha256: body.sha256,
    contentEncoding: isRaw ? (request.headers['content-encoding'] ?? null) : null,
    facts: {
      event_id: id,
      delivery_id: toPublicId('dlv', job.delivery_id),
      type: event.type,
      attempt: job.last_attempt_no + 1,
      provenance: job.provenance,
      entity_key: event.entity_key,
      sequence: event.sequence,
      occurred_at: event.occurred_at,
    },
  };
}

function reportedOutcome(exchange: Exchange, delivery_id: string): OutcomeReport | null {
  const header =
    exchange.verdict === 'accepted' ? responseHeader(exchange, 'reprise-outcome')?.toLowerCase() : null;
  const result = header && OUTCOME_RESULTS.find((known) => known === header);
  if (!result) return null;
  const failure_class =
    result === 'rejected'
      ? failureClass.safeParse(responseHeader(exchange, 'reprise-failure-class')).data
      : undefined;
  return { delivery_id, result, failure_class };
}

/** One try of a delivery, signed at this moment. */
export async function attempt(
  services: WorkerServices,
  endpoint: CatalogEndpoint,
  ready: ReadyJob,
  transport: Pick<Sender, 'send'>,
  mayLeave?: Parcel['mayLeave'],
): Promise<Attempted> {
  const { keyring, clock, config } = services;
  const { job, body } = ready;
  const started_at = clock.now();
  const parcel = parcelOf(ready, endpoint, config.publicUrl);
  const span = services.tracing?.startAttempt(job, endpoint);
  if (span) parcel.traceHeaders = span.headers;
  if (mayLeave) parcel.mayLeave = mayLeave;
  const exchange = await transport.send(endpoint.destination, parcel, started_at);
  await endOfTurn();
  // Every viewer reads the error, and a redirect's path may quote the payload.
  if (exchange.error && services.catalog.source(job.event.source_id ?? '')?.redaction_paths.length)
    exchange.error = withoutRedirectTarget(exchange.error);
  const settlement = settlementOf(
    { job, exchange, schedule: endpoint.retry_schedule, now: clock.now() },
    {
      started_at,
      url_id: endpoint.url_id,
      body_sha256: body.sha256,
      transform_version: body.transform_version,
      sealed_response:
        exchange.response && encryptContent(keyring, job.event.id, 'response', exchange.response),
      entity_key: job.event.sequence_rank && (job.event.entity_alias ?? job.event.entity_key),
      sequence_rank: job.event.sequence_rank,
    },
  );
  const outcome = reportedOutcome(exchange, job.delivery_id);
  span?.end(settlement, outcome);
  return { exchange, settlement, outcome };
}

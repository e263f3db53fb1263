import { loadSealedBody, loadSealedRequest } from '@/lib/server/ledger/reading/large-bytes';
import type { ClaimedRow } from '@/lib/server/ledger/transitions/claim';
import type { Keyring } from '@/lib/server/platform/crypto/keyring';
import {
  decryptContent,
  decryptRequest,
  type StoredRequest,
} from '@/lib/server/platform/crypto/private-bytes';
import type { Body, Job } from './job';
import type { Holding } from './job-memory';
import type { LaneTools } from './lane-tools';

export function rawBody({ request, event }: Pick<Job, 'request' | 'event'>): Body {
  return { bytes: request.body, sha256: event.payload_sha256, transform_version: 0 };
}

/** Why a claimed row gives no job. With `unwanted`, it goes back to the queue. */
export type NoJob = 'payload_purged' | 'unwanted';

/** Whether its claim brought all the bytes that there are. */
export function isComplete(row: ClaimedRow): boolean {
  return (
    row.is_genuine_copy === null ||
    (row.sealed_request !== null && (row.body_size === null || row.sealed_body !== null))
  );
}

function jobOf(row: ClaimedRow, request: StoredRequest, body: Buffer | null): Job | NoJob {
  const { body_sha256, transform_version } = row;
  const job: Job = {
    delivery_id: row.delivery_id,
    endpoint_id: row.endpoint_id,
    track: row.track,
    claim: row.claim,
    attempts: row.attempts,
    max_attempts: row.max_attempts,
    interruptions: row.interruptions,
    last_attempt_no: row.last_attempt_no,
    expires_at: row.expires_at,
    provenance: row.provenance,
    event: {
      id: row.event_id,
      type: row.type,
      tenant: row.tenant,
      source_id: row.source_id,
      entity_key: row.entity_key,
      entity_alias: row.entity_alias,
      sequence: row.sequence,
      sequence_rank: row.sequence_rank,
      occurred_at: row.occurred_at,
      received_at: row.received_at,
      content_type: row.content_type,
      payload_sha256: row.payload_sha256,
    },
    request,
    frozen: null,
  };
  if (transform_version === 0) job.frozen = rawBody(job);
  else if (transform_version !== null) {
    if (!body || !body_sha256) return 'payload_purged';
    job.frozen = { bytes: body, sha256: body_sha256, transform_version };
  }
  return job;
}

/** For a row that is complete. */
export function decryptJob(keyring: Keyring, row: ClaimedRow): Job | NoJob {
  const { event_id, sealed_request, sealed_body } = row;
  if (!sealed_request) return 'payload_purged';
  const body = sealed_body && decryptContent(keyring, event_id, 'body', sealed_body);
  return jobOf(row, decryptRequest(keyring, event_id, sealed_request), body);
}

/** Reads a frozen body once there is room for `size` bytes, and charges what it really takes. */
export async function loadBody(
  { services: { hot, keyring }, memory, largeStatements }: LaneTools,
  body: { delivery_id: string; event_id: string; transform_version: number; size: number },
  holding: Holding,
  isWanted: () => boolean,
): Promise<Buffer | NoJob> {
  if (!(await memory.waitForRoom(holding, body.size, isWanted))) return 'unwanted';
  return largeStatements.take(holding.sharer, async () => {
    const sealed = await loadSealedBody(hot, body.delivery_id, body.transform_version);
    if (!sealed) return 'payload_purged';
    const bytes = decryptContent(keyring, body.event_id, 'body', sealed);
    memory.charge(holding, bytes.length - body.size);
    return bytes;
  });
}

async function loadRequest(
  { services: { hot, keyring }, memory, largeStatements }: LaneTools,
  { event_id, is_genuine_copy, size }: ClaimedRow,
  holding: Holding,
  isWanted: () => boolean,
): Promise<StoredRequest | NoJob> {
  const read = (): Promise<StoredRequest | null> =>
    largeStatements.take(holding.sharer, async () => {
      const sealed = await loadSealedRequest(hot, event_id);
      return sealed && decryptRequest(keyring, event_id, sealed);
    });
  const payload = { key: `${event_id} ${is_genuine_copy}`, bytes: size, read };
  if (!(await memory.waitForPayload(holding, payload, isWanted))) return 'unwanted';
  return (await holding.shared?.request) ?? 'payload_purged';
}

/** For a row whose claim left its large bytes behind. */
export async function loadJob(
  tools: LaneTools,
  row: ClaimedRow,
  holding: Holding,
  isWanted: () => boolean,
): Promise<Job | NoJob> {
  const { delivery_id, event_id, sealed_request, transform_version, body_size } = row;
  const request = sealed_request
    ? decryptRequest(tools.services.keyring, event_id, sealed_request)
    : await loadRequest(tools, row, holding, isWanted);
  if (typeof request === 'string') return request;
  if (!transform_version || body_size === null) return jobOf(row, request, null);
  const body = await loadBody(
    tools,
    { delivery_id, event_id, transform_version, size: body_size },
    holding,
    isWanted,
  );
  return typeof body === 'string' ? body : jobOf(row, request, body);
}

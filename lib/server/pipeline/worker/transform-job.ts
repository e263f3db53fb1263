import { contentOf } from '@/lib/schemes';
import { freezeBodies } from '@/lib/server/ledger/transitions/freeze-bodies';
import type { CatalogEndpoint } from '@/lib/server/pipeline/catalog/entries';
import { runTransform } from '@/lib/server/pipeline/transform/transform-event';
import type { TransformResult } from '@/lib/server/pipeline/transform/types';
import { sha256 } from '@/lib/server/platform/crypto/digests';
import { encryptContent } from '@/lib/server/platform/crypto/private-bytes';
import { LARGE_BYTES } from '@/lib/server/platform/sharing/sharer';
import { loadBody } from './decrypt-job';
import type { Body, Job } from './job';
import type { Holding } from './job-memory';
import type { LaneTools } from './lane-tools';

export interface Transforming {
  endpoint: CatalogEndpoint;
  code: string;
  job: Job;
  holding: Holding;
  isWanted: () => boolean;
}

/** `dropped` when the transform failed, and `unwanted` when the job is to go back to the queue. */
export type Transformed = Body | 'dropped' | 'unwanted';

/** A body that is frozen. Its bytes are let go of when there is no room for them. */
type Frozen = Omit<Body, 'bytes'> & { bytes: Buffer | null; size: number };

function run(
  { services }: LaneTools,
  { endpoint, code, job }: Transforming,
  stored: Promise<void>,
): Promise<TransformResult> {
  const content = contentOf(job.request);
  const growsMuch = content.bytes.length > 2 * job.request.body.length + 8192;
  const reread = growsMuch ? () => contentOf(job.request).bytes : undefined;
  return runTransform(services.sandbox, {
    owner: endpoint.id,
    code,
    content,
    reread,
    stored,
    event: job.event,
  });
}

async function freeze(
  tools: LaneTools,
  { endpoint, job, holding }: Transforming,
  output: Buffer,
): Promise<Frozen | 'unwanted'> {
  const { keyring, hot } = tools.services;
  const { transform_version } = endpoint;
  const digest = sha256(output);
  const body = {
    delivery_id: job.delivery_id,
    claim: job.claim,
    transform_version,
    sha256: digest,
    sealed: encryptContent(keyring, job.event.id, 'body', output),
  };
  const [isFrozen] =
    output.length < LARGE_BYTES
      ? [await tools.freezes.add(body)]
      : await tools.largeStatements.take(holding.sharer, () => freezeBodies(hot, [body]));
  if (!isFrozen) return 'unwanted';
  const bytes = tools.memory.tryTaking(holding, output.length) ? output : null;
  return { bytes, size: output.length, sha256: digest, transform_version };
}

async function runAndFreeze(
  tools: LaneTools,
  transforming: Transforming,
): Promise<Frozen | 'dropped' | 'unwanted'> {
  const { endpoint, job } = transforming;
  let noteStored = (): void => undefined;
  try {
    const result = await run(tools, transforming, new Promise((resolve) => (noteStored = resolve)));
    if (result.ok) return await freeze(tools, transforming, result.body);
    const line = { delivery_id: job.delivery_id, endpoint_id: endpoint.id, failure: result.failure };
    tools.services.log.warn(line, 'A transform failed');
    tools.services.tracing?.transformFailed(job, endpoint, result.failure);
    await tools.drops.add({
      job,
      reason: 'transform_error',
      transformError: { event_id: job.event.id, message: result.message },
    });
    return 'dropped';
  } finally {
    noteStored();
  }
}

/**
 * Runs the endpoint's transform and commits its output, which must happen before any of it is sent. An output's size is
 * not known beforehand, so one that the endpoint has no room for is read back when it has.
 */
export async function transformJob(tools: LaneTools, transforming: Transforming): Promise<Transformed> {
  const { job, holding, isWanted } = transforming;
  const frozen = await runAndFreeze(tools, transforming);
  if (typeof frozen === 'string') return frozen;
  const bytes =
    frozen.bytes ??
    (await loadBody(
      tools,
      { ...frozen, delivery_id: job.delivery_id, event_id: job.event.id },
      holding,
      isWanted,
    ));
  return typeof bytes === 'string' ? 'unwanted' : { ...frozen, bytes };
}

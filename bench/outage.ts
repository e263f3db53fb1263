import { type RequestOf, createClient } from '@/lib/client';
import type { Run } from '@/lib/contracts/runs';
import { flood, prepare } from './load';
import { urlOf } from './systems/system';
import type { Plain } from './systems/wirings';
import type { Batch } from './traffic/batch';
import type { Body } from './traffic/bodies';
import { until, untilNone } from './until';
import { gone, healthy } from './wire/consumers';

type Pace = Pick<RequestOf<'startRun'>, 'rate_per_second' | 'max_rate_per_second'>;

export interface Recovery {
  batch: Batch;
  dryRunMs: number;
  start(pace: Pace): Promise<Run>;
}

/** Disables the endpoint with a 410, has the batch dropped, and enables it again. Returns when the batch began. */
async function dropDeliveries(reprise: Plain, batch: Batch, bodies: readonly Body[]): Promise<string> {
  const { api, receiver, endpointId: id } = reprise;
  receiver.consumer = gone;
  await flood(reprise, prepare(reprise, bodies, 1), 1);
  await until(
    'a 410 to disable the endpoint',
    async () => (await api.getEndpoint({ id })).status === 'disabled',
  );

  // The window leaves out the event that met the 410, whatever state that is in.
  const from = new Date().toISOString();
  await flood(reprise, batch);
  await untilNone(
    'deliveries to be dropped',
    async () => batch.missing - (await api.countDeliveries({ from })).dropped,
  );

  receiver.consumer = healthy;
  const probe = await api.probeEndpoint({ id });
  if (probe.status !== 'active')
    throw new Error(`The probe left the endpoint ${probe.status}: ${probe.error ?? ''}`);
  return from;
}

/** An outage that drops `count` deliveries, their dry run, and its approval by a second member. */
export async function prepareRecovery(
  reprise: Plain,
  bodies: readonly Body[],
  count: number,
): Promise<Recovery> {
  const { api } = reprise;
  const token = await reprise.addMember('approver@example.com', ['approver']);
  const batch = prepare(reprise, bodies, count);
  const from = await dropDeliveries(reprise, batch, bodies);

  const started = performance.now();
  const {
    id,
    digest,
    count: selected,
  } = await api.createSelection({
    incident: 'BENCH-1',
    reason: 'The consumer is back.',
    filter: { status: ['dropped'], from },
    max_count: count,
  });
  const dryRunMs = performance.now() - started;
  if (selected !== count) throw new Error(`The dry run found ${selected} of ${count} dropped deliveries.`);

  await createClient({ url: urlOf(reprise.port), token }).approveSelection({ id, digest });
  return {
    batch,
    dryRunMs,
    start: (pace) => api.startRun({ selection_id: id, require_digest: digest, ...pace }),
  };
}

/** Gives the time of the last arrival, once the run itself agrees that everything was accepted. */
export async function finishRun({ api }: Plain, { id }: Run, batch: Batch): Promise<number> {
  const finished = await batch.allArrived();
  await until('the run to complete', async () => (await api.getRun({ id })).status === 'completed');
  const { counts } = await api.getRun({ id });
  if (counts.accepted !== batch.arrivals.length) {
    throw new Error(`Every delivery arrived, but the run counts ${JSON.stringify(counts)}.`);
  }
  return finished;
}

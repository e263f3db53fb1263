import { setTimeout as sleep } from 'node:timers/promises';
import fc from 'fast-check';
import { until, untilNone } from '@/bench/until';
import { type Check, checkEverything } from './checks';
import { Cluster } from './cluster';
import { FAULTS, type Scene } from './faults';
import { Witness } from './witness';
import { ENDPOINTS, startWorkload } from './workload';

export interface Plan {
  faults: number;
  seed: number;
  onFault?: (number: number, name: string, resumedAfterMs: number) => void;
}

export interface Outcome {
  checks: Check[];
  /** The longest time from a fault's end until every endpoint had been sent something again. */
  slowestResume: { name: string; ms: number };
  fullDisk: string;
}

/** Every kind comes once in each round, in an order drawn from the seed. */
function drawFaults({ faults, seed }: Plan): string[] {
  const names = Object.keys(FAULTS);
  const rounds = fc.sample(fc.shuffledSubarray(names, { minLength: names.length }), {
    seed,
    numRuns: Math.ceil(faults / names.length),
  });
  return rounds.flat().slice(0, faults);
}

async function inflict(scene: Scene, plan: Plan): Promise<Outcome['slowestResume']> {
  let slowest = { name: '', ms: 0 };
  for (const [index, name] of drawFaults(plan).entries()) {
    await sleep(scene.draw(1000));
    await FAULTS[name]?.(scene);
    const ended = performance.now();
    await until(`sending to resume after ${name}`, () =>
      ENDPOINTS.every((endpoint) => (scene.witness.lastAccepted.get(endpoint) ?? 0) > ended),
    );
    const ms = performance.now() - ended;
    plan.onFault?.(index + 1, name, ms);
    if (ms > slowest.ms) slowest = { name, ms };
  }
  return slowest;
}

/** Puts a cluster under load with a run in progress, breaks it again and again, and checks what came of it. */
export async function runChaos(plan: Plan): Promise<Outcome> {
  const witness = new Witness();
  await witness.start();
  const cluster = await Cluster.start();
  let keepLogs = true;
  try {
    const workload = await startWorkload(cluster, witness, plan.faults);
    const numbers = fc.sample(fc.noBias(fc.nat()), { seed: plan.seed, numRuns: plan.faults * 20 });
    const slowestResume = await inflict(
      { cluster, witness, draw: (below) => (numbers.pop() ?? 0) % below },
      plan,
    );
    await workload.finish();
    const { api, runId } = workload;
    await untilNone('the queue to empty', async () => {
      const run = await api.getRun({ id: runId });
      return (await api.countDeliveries({})).pending + run.remaining + Number(!run.finished_at);
    });
    const checks = await checkEverything(cluster, witness.sightings, workload);
    keepLogs = checks.some(({ holds }) => !holds);
    return { checks, slowestResume, fullDisk: cluster.disk.kind };
  } finally {
    if (keepLogs) console.error(`The processes' logs are in ${cluster.directory}`);
    await cluster.stop({ keepLogs });
    witness.stop();
  }
}

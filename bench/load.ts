import { setTimeout as sleep } from 'node:timers/promises';
import { perSecond } from './statistics';
import type { System } from './systems/system';
import { cpuMs, HAS_PROC, mainThreadCpuMs } from './systems/usage';
import type { Batch } from './traffic/batch';
import type { Body } from './traffic/bodies';
import { untilNone } from './until';
import { Sender } from './wire/sender';

const CONNECTIONS = 64;
/** Time to set every timer before the first is due. */
const LEAD_MS = 250;

export interface Throughput {
  /** Deliveries a second, from the first send to the last arrival. */
  rate: number;
  /** Microseconds of CPU for each delivery, by process. Empty where there is no /proc. */
  cpu: [name: string, microseconds: number][];
  /** Requests that were sent again, and deliveries that arrived again, in words. */
  note: string | undefined;
}

export function prepare({ receiver, routes, copies }: System, bodies: readonly Body[], count: number): Batch {
  return receiver.expect({ count, bodies, routes, copies });
}

/** Sends as fast as events are acknowledged, and returns how many requests had to be sent again. */
export async function flood({ port }: System, batch: Batch, connections = CONNECTIONS): Promise<number> {
  const sender = new Sender(port, connections);
  await sender.flood(batch.requests).finally(() => sender.close());
  return sender.retries;
}

export function describeRepeats(retries: number, { repeats }: Batch): string | undefined {
  const parts = [
    retries > 0 && `${retries} requests sent again after a 503 or a lost connection`,
    repeats > 0 && `${repeats} deliveries arrived again`,
  ];
  return parts.filter(Boolean).join('; ') || undefined;
}

function cpuSoFar({ processes }: System): Map<string, number> {
  if (!HAS_PROC) return new Map();
  const { user, system } = process.cpuUsage();
  const servers = Object.entries(processes).map(([name, pid]) => [name, cpuMs([name, pid]) * 1000] as const);
  const main = processes.Node
    ? [["Node's main thread", mainThreadCpuMs(processes.Node) * 1000] as const]
    : [];
  return new Map([...main, ...servers, ['the benchmark itself', user + system]]);
}

function cpuEach(before: Map<string, number>, after: Map<string, number>, count: number): Throughput['cpu'] {
  return [...after].map(([name, spent]) => [name, (spent - (before.get(name) ?? 0)) / count]);
}

/** Events a second that are acknowledged, for a system that delivers nothing meanwhile. */
export async function measureIntake(
  system: System,
  bodies: readonly Body[],
  count: number,
): Promise<Throughput> {
  const batch = prepare(system, bodies, count);
  const pending = await system.pending();
  const before = cpuSoFar(system);
  const started = performance.now();
  const retries = await flood(system, batch);
  const rate = perSecond(count, performance.now() - started);
  const cpu = cpuEach(before, cpuSoFar(system), count);
  await untilNone(
    'acknowledged events to be pending',
    async () => pending + count - (await system.pending()),
  );
  return { rate, cpu, note: describeRepeats(retries, batch) };
}

/** Returns once the system has recorded every delivery too, so that it starts the next job idle. */
export async function measureThroughput(
  system: System,
  bodies: readonly Body[],
  count: number,
): Promise<Throughput> {
  const batch = prepare(system, bodies, count);
  const deliveries = batch.arrivals.length;
  const before = cpuSoFar(system);
  const started = performance.now();
  const retries = await flood(system, batch);
  const finished = await batch.allArrived();
  const after = cpuSoFar(system);
  await untilNone('deliveries to be recorded', () => system.pending());
  return {
    rate: perSecond(deliveries, finished - started),
    cpu: cpuEach(before, after, deliveries),
    note: describeRepeats(retries, batch),
  };
}

/** Each event's time from its turn to its arrival, in ms. The pace never waits for an answer. */
export async function measureLatencies(
  system: System,
  bodies: readonly Body[],
  rate: number,
  seconds: number,
): Promise<{ latencies: number[]; refusals: number; note: string | undefined }> {
  const batch = prepare(system, bodies, rate * seconds);
  const sender = new Sender(system.port, CONNECTIONS);
  const started = performance.now();
  const sentAt = await Promise.all(
    batch.requests.map(async (request, index) => {
      await sleep(Math.max(0, Math.round(started + LEAD_MS + (index * 1000) / rate - performance.now())));
      const now = performance.now();
      await sender.post(request);
      return now;
    }),
  ).finally(() => sender.close());
  await batch.allArrived();
  return {
    latencies: sentAt.map((at, index) => Number(batch.arrivals[index]) - at),
    refusals: sender.retries,
    note: describeRepeats(sender.retries, batch),
  };
}

export interface Stall {
  /** The longest that an event waited to be acknowledged. */
  longestMs: number;
  /** Requests that got a 503 or no answer. */
  refusals: number;
  /** How long the work took. */
  seconds: number;
}

/** Sends at a steady rate for as long as `work` takes. The pace never waits for an answer. */
export async function measureStall(
  system: System,
  bodies: readonly Body[],
  rate: number,
  work: () => Promise<unknown>,
): Promise<Stall> {
  const sender = new Sender(system.port, CONNECTIONS);
  const started = performance.now();
  const state = { working: true, longestMs: 0 };

  async function sendForASecond(): Promise<void> {
    const batch = prepare(system, bodies, rate);
    await Promise.all(
      batch.requests.map(async (request, index) => {
        await sleep((index * 1000) / rate);
        const sentAt = performance.now();
        await sender.post(request);
        state.longestMs = Math.max(state.longestMs, performance.now() - sentAt);
      }),
    );
    await batch.allArrived();
  }

  async function keepSending(): Promise<void> {
    if (state.working) await Promise.all([sendForASecond(), sleep(1000).then(keepSending)]);
  }

  const timed = work().then(() => (performance.now() - started) / 1000);
  const [seconds] = await Promise.all([timed.finally(() => (state.working = false)), keepSending()]).finally(
    () => sender.close(),
  );
  return { longestMs: state.longestMs, refusals: sender.retries, seconds };
}

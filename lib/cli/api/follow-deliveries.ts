import { setTimeout as sleep } from 'node:timers/promises';
import { printNotice } from '@/lib/cli/output';
import { type Client, everyItem } from '@/lib/client';
import type { Delivery } from '@/lib/contracts/deliveries';
import type { DeliveryFilter } from '@/lib/contracts/filter';
import { patiently } from './patiently';

const ROUND_MS = 1000;

// An attempt is filed under its start but appears only at its end, which a timeout can put a minute later.
// So each stretch of time is read at once, and again later, in place of rereading a long window every round.
const READINGS = [
  { behindMs: 0, everyMs: 0 },
  { behindMs: 2000, everyMs: 2000 },
  { behindMs: 12_000, everyMs: 4000 },
  { behindMs: 90_000, everyMs: 15_000 },
];
const REMEMBER_MS = 180_000;

const stateOf = ({ status, last_attempt_at, outcome }: Delivery): string =>
  [status, last_attempt_at, outcome?.result].join();

/** Oldest first. */
async function readWindow(
  api: Client,
  filter: DeliveryFilter,
  from: number,
  to: number,
): Promise<Delivery[]> {
  const window = { ...filter, from: new Date(from).toISOString(), to: new Date(to).toISOString() };
  const found = new Map<string, Delivery>();
  for (const time_field of ['received', 'last_attempt'] as const) {
    for await (const delivery of everyItem((page) => api.listDeliveries({ ...window, time_field, ...page })))
      found.set(delivery.id, delivery);
  }
  return [...found.values()].sort((a, b) => (a.id < b.id ? -1 : 1));
}

/** The newest `limit` matches, then each match when it arrives and after each of its attempts. */
export async function* followDeliveries(
  api: Client,
  filter: DeliveryFilter,
  limit: number,
): AsyncGenerator<Delivery[]> {
  const readings = READINGS.map((reading) => ({ ...reading, from: Date.now() }));
  const shown = new Map<string, { state: string; at: number }>();

  function* news(deliveries: Delivery[]): Generator<Delivery[]> {
    const changed = deliveries.filter((delivery) => shown.get(delivery.id)?.state !== stateOf(delivery));
    for (const delivery of changed) shown.set(delivery.id, { state: stateOf(delivery), at: Date.now() });
    if (changed.length > 0) yield changed;
  }

  const { items } = await api.listDeliveries({ ...filter, limit: Math.min(limit, 1000) });
  printNotice('Following deliveries. Ctrl-C stops.');
  yield* news(items.reverse());
  for (;;) {
    await sleep(ROUND_MS);
    const now = Date.now();
    for (const reading of readings) {
      const to = now - reading.behindMs;
      if (to - reading.from <= reading.everyMs) continue;
      yield* news(await patiently(() => readWindow(api, filter, reading.from, to), printNotice));
      reading.from = to;
    }
    for (const [id, { at }] of shown) if (now - at > REMEMBER_MS) shown.delete(id);
  }
}

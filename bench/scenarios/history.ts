import type { Client } from '@/lib/client';
import type { DeliveryFilter } from '@/lib/contracts/filter';
import type { Figure } from '../figure';
import { measureThroughput } from '../load';
import { finishRun, prepareRecovery } from '../outage';
import type { Round } from '../round';
import type { History } from '../seed';
import { seedAndSettle } from '../seed-and-settle';
import { p95Of } from '../statistics';
import { addSource, plain, type Plain } from '../systems/wirings';
import { orderBodies } from '../traffic/bodies';

const DAY_MS = 86_400_000;
const WHY = { incident: 'BENCH', reason: 'A measurement' };
const VIEW = ['listDeliveries', 'countDeliveries', 'getDeliveryHistogram'] as const;

const count = (size: number): string => size.toLocaleString('en');

/** Paused endpoints of other tenants, which the seeded history belongs to. */
async function addQuietEndpoints(server: Plain, total: number): Promise<string[]> {
  const { api, receiver } = server;
  const ids: string[] = [];
  const sources: string[] = [];
  for (let number = 0; number < total; number++) {
    const tenant = `tenant-${number % 10}`;
    const source = (sources[number % 10] ??= await addSource(server, tenant));
    const { id } = await api.createEndpoint({
      name: `Quiet ${number}`,
      url: receiver.url(0),
      tenant,
      source_ids: [source],
      skip_probe: true,
    });
    await api.pauseEndpoint({ id });
    ids.push(id);
  }
  return ids;
}

/** The slowest p95 of a list, its counts and its chart, over some filters. */
async function slowestView(
  api: Client,
  filters: DeliveryFilter[],
  tries: number,
  reads: readonly ((typeof VIEW)[number] | 'getDeliveryFacets')[] = VIEW,
): Promise<Pick<Figure, 'value' | 'note'>> {
  let slowest = { value: 0, note: '' };
  for (const filter of filters) {
    for (const read of reads) {
      const value = await p95Of(() => api[read](filter), tries);
      if (value > slowest.value)
        slowest = { value, note: `${read} by ${Object.keys(filter).join(' and ') || 'nothing'}` };
    }
  }
  return slowest;
}

async function timeIndexedReads(
  api: Client,
  endpointId: string,
  day: DeliveryFilter,
  run_id: string,
): Promise<Record<string, Pick<Figure, 'value' | 'note'>>> {
  const [known] = (await api.listDeliveries({ ...day, status: ['failed'], limit: 1 })).items;
  if (!known) throw new Error('The seeded history has no failed delivery.');
  const { event_key } = await api.getEvent({ id: known.event_id });
  const filters: DeliveryFilter[] = [
    {},
    { status: ['failed'] },
    { status: ['delivered'] },
    { endpoint_id: [endpointId] },
    { tenant: ['tenant-3'] },
    day,
  ];
  const lookups = [known.id, known.event_id, event_key ?? '', known.entity_key ?? '', run_id];
  const times: number[] = [];
  for (const q of lookups) times.push(await p95Of(() => api.lookUp({ q })));
  times.push(await p95Of(() => api.listDeliveries({ entity_key: known.entity_key ?? '' })));
  times.push(await p95Of(() => api.listDeliveries({ run_id })));
  times.push(await p95Of(() => api.getRun({ id: run_id })));
  return {
    'Lists, counts and charts': await slowestView(api, filters, 20),
    Lookups: { value: Math.max(...times) },
    'The overview': { value: await p95Of(() => api.getOverview({})) },
    "An endpoint's failed attempts": {
      value: await p95Of(() => api.listAttempts({ endpoint_id: endpointId, accepted: false })),
    },
    'The endpoint list': { value: await p95Of(() => api.listEndpoints({})) },
  };
}

/** Reading and ingest as the history grows from nothing to a million deliveries, and on to ten million, or a `month` of them. */
export async function* history(round: Round): AsyncGenerator<Figure> {
  const [small, large] = [
    round.size(1_000_000, 50_000),
    round.size(round.asksFor('month') ? 30_000_000 : 10_000_000, 200_000),
  ];
  const bodies = orderBodies(1024);
  yield* await round.reprise(`A history of up to ${count(large)} deliveries`, plain, async (reprise) => {
    const { api } = reprise;
    const ingest = async (): Promise<number> =>
      (await measureThroughput(reprise, bodies, round.size(50_000, 8000))).rate;
    const endpointIds = await addQuietEndpoints(reprise, 50);
    const [endpointId = ''] = endpointIds;
    await round.warmUp(reprise, bodies);
    const emptyRate = await ingest();
    const recovery = await prepareRecovery(reprise, bodies, 5000);
    const run = await recovery.start({ rate_per_second: 5000 });
    await finishRun(reprise, run, recovery.batch);

    const daysAgo = (days: number): Date => new Date(Date.now() - days * DAY_MS);
    const window = { from: daysAgo(2), to: daysAgo(1) };
    const day = { from: window.from.toISOString(), to: window.to.toISOString() };
    const statuses: History['statuses'] = [...Array<'delivered'>(18).fill('delivered'), 'failed', 'dropped'];
    await seedAndSettle(reprise, { ...window, count: small, endpointIds, statuses });
    const before = await timeIndexedReads(api, endpointId, day, run.id);

    await seedAndSettle(reprise, {
      from: daysAgo(29),
      to: window.from,
      count: large - small,
      endpointIds,
      statuses,
    });
    const after = await timeIndexedReads(api, endpointId, day, run.id);
    const others: DeliveryFilter[] = [
      { time_field: 'last_attempt' },
      { time_field: 'last_attempt', endpoint_id: [endpointId] },
      { time_field: 'last_attempt', error_class: ['dns'] },
    ];
    const unindexed = await slowestView(
      api,
      others.map((filter) => ({ ...day, ...filter })),
      3,
    );
    const byFacet: DeliveryFilter[] = [
      {},
      { type: ['order.refunded'] },
      { type: ['never.sent'] },
      { type: ['order.*'], status: ['failed'] },
      { status_code: [503] },
      { source_id: (await api.getEndpoint({ id: endpointId })).source_ids },
      { provenance: ['rebuild'] },
    ];
    const faceted = await slowestView(api, byFacet, 5, [...VIEW, 'getDeliveryFacets']);
    if ((await api.getDeliveryFacets({})).some(({ sample }) => sample !== null))
      throw new Error('The facets are not exact.');
    const figures = Object.entries(after).flatMap(([name, { value, note }]): Figure[] => [
      { name: `${name}, p95 at ${count(large)}`, value, note, unit: 'ms', target: { max: 100 } },
      {
        name: `${name}, against ${count(small)}`,
        value: value / (before[name]?.value ?? NaN),
        unit: 'x',
        target: { max: 2 },
      },
    ]);
    const share = (100 * (await ingest())) / emptyRate;
    return [
      ...figures,
      { name: `Facets, and filters by them, with no window`, ...faceted, unit: 'ms', target: { max: 300 } },
      {
        name: `Any other filter, over a day of ${count(small)}`,
        ...unindexed,
        unit: 'ms',
        target: { max: 500 },
      },
      { name: `Ingest at ${count(large)}, against empty`, value: share, unit: '%', target: { min: 85 } },
    ];
  });
}

/** A million deliveries that are pending, and then a dry run of a million that were dropped. */
export async function* backlog(round: Round): AsyncGenerator<Figure> {
  const size = round.size(1_000_000, 50_000);
  const bodies = orderBodies(1024);
  const lastHour = (): Pick<History, 'from' | 'to'> => ({
    from: new Date(Date.now() - DAY_MS / 24),
    to: new Date(),
  });
  yield* await round.reprise(`A backlog of ${count(size)}`, plain, async (reprise): Promise<Figure[]> => {
    const { api, endpointId } = reprise;
    const live = {
      ...reprise,
      pending: async () => (await api.countDeliveries({ endpoint_id: [endpointId] })).pending,
    };
    const ingest = async (): Promise<number> =>
      (await measureThroughput(live, bodies, round.size(50_000, 8000))).rate;
    const [stuck = '', missed = ''] = await addQuietEndpoints(reprise, 2);
    await round.warmUp(live, bodies);
    const emptyRate = await ingest();
    await seedAndSettle(reprise, { ...lastHour(), count: size, endpointIds: [stuck], statuses: ['pending'] });
    const share = (100 * (await ingest())) / emptyRate;

    await seedAndSettle(reprise, {
      ...lastHour(),
      count: size,
      endpointIds: [missed],
      statuses: ['dropped'],
    });
    const timed = async (work: () => Promise<unknown>): Promise<number> => {
      const started = performance.now();
      await work();
      return performance.now() - started;
    };
    const dryRun = await timed(() =>
      api.createSelection({ ...WHY, filter: { endpoint_id: [missed] }, max_count: size }),
    );
    return [
      {
        name: `Ingest with ${count(size)} pending, against empty`,
        value: share,
        unit: '%',
        target: { min: 80 },
      },
      { name: `A dry run of ${count(size)}`, value: dryRun / 1000, unit: 's', target: { max: 5 } },
      {
        name: `Deleting an endpoint with ${count(size)} pending`,
        value: await timed(() => api.deleteEndpoint({ id: stuck })),
        unit: 'ms',
      },
    ];
  });
}

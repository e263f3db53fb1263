import { everyItem } from '@/lib/client';
import { CHART_WINDOW_NAMES } from '@/lib/domain/outage/chart-windows';
import type { DeliveryStatus } from '@/lib/domain/delivery/delivery';
import type { Figure } from '../figure';
import type { Round } from '../round';
import { seedAndSettle } from '../seed-and-settle';
import { p95Of } from '../statistics';
import { manyTenants, type Wired } from '../systems/wirings';
import { untilNone } from '../until';

const FAILING_ENDPOINTS = 300;

const hoursAgo = (hours: number): Date => new Date(Date.now() - hours * 3_600_000);

/** A month of traffic and a busy last hour and a half, in which some endpoints are down. Gives a failing one's id. */
async function seedMonth(reprise: Wired, count: number): Promise<string> {
  const { api } = reprise;
  const ids: string[] = [];
  for await (const { id } of everyItem((page) => api.listEndpoints(page))) ids.push(id);
  const [failing, healthy] = [ids.slice(0, FAILING_ENDPOINTS), ids.slice(FAILING_ENDPOINTS)];
  const seed = (
    share: number,
    endpointIds: string[],
    from: number,
    to: number,
    status: DeliveryStatus,
  ): Promise<void> =>
    seedAndSettle(reprise, {
      count: Math.round(count * share),
      endpointIds,
      from: hoursAgo(from),
      to: hoursAgo(to),
      statuses: [status],
    });
  await seed(0.8, ids, 30 * 24, 1.5, 'delivered');
  await seed(0.14, healthy, 1.5, 0, 'delivered');
  await seed(0.06, failing, 1.5, 0, 'failed');

  await untilNone('the outage to be found', async () => {
    const { items } = await api.listOutages({});
    return Math.round(count * 0.06) - items.reduce((sum, { failed_attempts }) => sum + failed_attempts, 0);
  });
  return failing[0] ?? '';
}

/** What the overview and an endpoint's charts ask of the API, with 1,000 endpoints and a long history. */
export async function* overview(round: Round): AsyncGenerator<Figure> {
  const count = round.size(10_000_000, 500_000);
  const size = `${count.toLocaleString('en')} deliveries`;
  yield* await round.reprise(
    `The overview with ${size}`,
    (server) => manyTenants(server, 100, 10),
    async (reprise) => {
      const { api } = reprise;
      const id = await seedMonth(reprise, count);
      const reads = new Map<string, () => Promise<unknown>>([['Outages', () => api.listOutages({})]]);
      for (const window of CHART_WINDOW_NAMES) {
        reads.set(`The overview over ${window}`, () => api.getOverview({ window }));
        reads.set(`Endpoint health over ${window}`, () => api.getEndpointHealth({ id, window }));
      }
      const figures: Figure[] = [];
      for (const [name, ask] of reads) {
        figures.push({
          name: `${name}, p95, ${size}`,
          value: await p95Of(ask),
          unit: 'ms',
          target: { max: 100 },
        });
      }
      return figures;
    },
  );
}

import { seedHistory } from '@/bench/seed';
import type { DeliveryStatus } from '@/lib/domain/delivery/delivery';
import { startTestReprise } from '@/test/support/reprise';
import { addEndpoint } from '@/test/support/scenarios';

export const HOUR = 3_600_000;

/** Three paused endpoints, the last in the tenant acme, and ways to give them history and count it. */
export async function withHistory(...options: Parameters<typeof startTestReprise>) {
  const reprise = await startTestReprise(...options);
  const ids: string[] = [];
  for (const settings of [{ name: 'billing' }, { name: 'search' }, { name: 'orders', tenant: 'acme' }]) {
    const { endpoint } = await addEndpoint(reprise, settings);
    await reprise.owner.pauseEndpoint({ id: endpoint.id });
    ids.push(endpoint.id);
  }
  const now = Date.now();
  const ago = (hours: number) => new Date(now - hours * HOUR);
  const seed = (
    count: number,
    endpointIds: string[],
    [from, to]: [number, number],
    statuses: DeliveryStatus[],
  ) => seedHistory(reprise.env.DATABASE_URL, { count, endpointIds, from: ago(from), to: ago(to), statuses });
  const count = () => reprise.jobs.run('fold-delivery-counts').then(() => reprise.jobs.run('count-facets'));
  return { reprise, api: reprise.owner, ids: ids as [string, string, string], ago, seed, count };
}

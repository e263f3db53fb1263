import { type History, seedHistory } from './seed';
import type { Server } from './systems/reprise';
import { untilNone } from './until';

/** Returns once the background work on the new rows is done, as it would have been had they come one by one. */
export async function seedAndSettle(reprise: Server, history: History): Promise<void> {
  await seedHistory(await reprise.databaseUrl(), history);
  await untilNone('the history to be sealed', async () => {
    const { events, attempts } = await reprise.api.getSealStatus({});
    const unsealed = events.unsealed + attempts.unsealed;
    return unsealed > 100_000 ? unsealed : 0;
  });
  await untilNone('its facets to be counted', async () => {
    const [{ hours } = { hours: 0 }] = await reprise.query<{ hours: number }>(`
      SELECT count(*)::int AS hours FROM (
        SELECT bucket FROM delivery_counts WHERE grain_seconds = 3600 AND NOT has_facets
        UNION ALL SELECT bucket FROM delivery_count_changes
      ) outdated WHERE bucket < now() - interval '1 hour'`);
    return hours;
  });
}

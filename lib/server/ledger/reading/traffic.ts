import { type Queries, type Sql, sql } from '@/lib/server/platform/database/database';

// Alerts, and the copies that listeners get, travel as deliveries, to be signed, retried and logged. Whatever counts or
// lists leaves them out. An alert's is still found by its channel or its event, and a listener's is not.

const NO_TRAFFIC = sql`SELECT id FROM endpoints WHERE purpose <> 'traffic'`;
const CHANNELS = sql`SELECT id FROM endpoints WHERE purpose = 'alerts'`;
const LISTENERS = sql`SELECT id FROM listeners`;

/**
 * The planner takes this to keep nearly every row, as it does. With `<> ALL` it would guess that ten endpoints are left
 * out, expect no rows where there are few, and then read and sort all of them for each page.
 */
const isNoneOf = (endpoints: Sql, id: Sql): Sql =>
  sql`(${id} = ANY(ARRAY(${endpoints})))::int IS DISTINCT FROM 1`;

/** Whether the endpoint whose id this is stands for a real consumer. */
export const isTraffic = (endpointId: Sql): Sql => isNoneOf(NO_TRAFFIC, endpointId);

/** For what is about one event, which may be an alert. */
export const isNoListener = (endpointId: Sql): Sql => isNoneOf(LISTENERS, endpointId);

/** For an event `e`. An alert's key belongs to its channel. */
export const IS_NO_ALERT = sql`(e.key_scope = ANY(ARRAY(${CHANNELS}))) IS NOT TRUE`;

async function idsOf(db: Queries, endpoints: Sql): Promise<string[]> {
  return (await db.$queryRaw<{ id: string }[]>(endpoints)).map(({ id }) => id);
}

/** Removed ones too, whose history stays. */
export const channelIds = (db: Queries): Promise<string[]> => idsOf(db, CHANNELS);
export const listenerIds = (db: Queries): Promise<string[]> => idsOf(db, LISTENERS);

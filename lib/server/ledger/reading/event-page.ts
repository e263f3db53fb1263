// Walking the events in order fills a page quickly only when matches are common. So the walk is kept to the streams that
// can hold one, each of which an index gives in order, and PostgreSQL merges them. The whole filter is still tried on
// every row, so a guide need only leave no match out.

import { MASK } from '@/lib/domain/access/redaction';
import type { SignatureResult } from '@/lib/domain/delivery/delivery';
import { isMasked, OF_EVENT } from '@/lib/server/access/payloads/masked-fields';
import { allOf, FENCE, joinSql, type Queries, type Sql, sql } from '@/lib/server/platform/database/database';
import type { Order } from '@/lib/server/platform/database/paging';
import { eventCondition, FEW, isKeyed, oneOf, type ScopedFilter } from './filter-sql';
import { IS_NO_ALERT } from './traffic';

/** More streams, or more types to choose them from, take longer to set up than they usually save. */
const MOST = { streams: 300, kinds: 5000 };

export interface EventSearch {
  filter: ScopedFilter;
  signature_result?: SignatureResult[] | undefined;
  unrouted?: boolean | undefined;
  published?: true | undefined;
  channel?: string | undefined;
  /** The events that have the provider's delivery id that is asked for. */
  byProviderId?: string[] | undefined;
  /** The window and the cursor, as a condition on `e.id`. */
  inRange: Sql;
  order: Order;
}

/** Conditions on events `e` that never overlap. */
type Streams = Sql[];

const IS_PUBLISHED = sql`e.source_id IS NULL`;
const IS_UNROUTED = sql`e.unrouted_reason IS NOT NULL`;

const isSigned = ({ signature_result }: EventSearch): Sql | undefined =>
  oneOf(sql`e.signature_result`, signature_result, sql`signature_result`);

function conditionOf(search: EventSearch): Sql {
  const { filter, unrouted, published, channel, byProviderId } = search;
  return allOf([
    eventCondition(filter),
    IS_NO_ALERT,
    isSigned(search),
    published && IS_PUBLISHED,
    unrouted === undefined ? undefined : sql`(${IS_UNROUTED}) = ${unrouted}`,
    channel === undefined ? undefined : sql`${channel} = ANY(e.channels)`,
    byProviderId &&
      sql`e.id = ANY(${byProviderId}::uuid[]) AND NOT ${isMasked('provider_delivery_id', OF_EVENT)}`,
  ]);
}

/** Each source's events, and each tenant's published ones. */
async function byOrigin(tx: Queries, { filter, published }: EventSearch): Promise<Streams | null> {
  const { tenant, source_id } = filter;
  if (!tenant && !source_id) return null;
  const sources = published
    ? []
    : await tx.$queryRaw<{ id: string }[]>`
        SELECT id FROM sources WHERE ${allOf([oneOf(sql`id`, source_id, sql`uuid`), oneOf(sql`tenant`, tenant, sql`text`)])}`;
  return [
    ...sources.map(({ id }) => sql`e.source_id = ${id}::uuid`),
    ...[...new Set(source_id ? [] : tenant)].map((name) => sql`${IS_PUBLISHED} AND e.tenant = ${name}`),
  ];
}

/** The events of each type and signature that is wanted. Those that there are, are found by one step in the index each. */
async function byKind(tx: Queries, search: EventSearch): Promise<Streams | null> {
  const { type } = search.filter;
  if (type?.includes(MASK) || !(type ?? search.signature_result)) return null;
  const isWanted = allOf([eventCondition({ type } as ScopedFilter), isSigned(search)]);
  const first = (condition: Sql): Sql =>
    sql`SELECT type, signature_result FROM events WHERE ${condition} ORDER BY 1, 2 LIMIT 1`;
  const kinds = await tx.$queryRaw<{ type: string; signature_result: string; is_wanted: boolean }[]>`
    WITH RECURSIVE kind AS (
      (${first(sql`true`)}) UNION ALL
      SELECT next.* FROM kind CROSS JOIN LATERAL (${first(sql`(type, signature_result) > (kind.type, kind.signature_result)`)}) next
    )
    SELECT type, signature_result::text, ${isWanted} AS is_wanted
    FROM (SELECT *, NULL::uuid AS id, NULL::uuid AS source_id FROM kind) e LIMIT ${MOST.kinds + 1}`;
  if (kinds.length > MOST.kinds) return null;
  return kinds
    .filter(({ is_wanted }) => is_wanted)
    .map(
      (kind) =>
        sql`e.type = ${kind.type} AND e.signature_result = ${kind.signature_result}::signature_result`,
    );
}

const inOrder = ({ order }: EventSearch): Sql => (order === 'asc' ? sql`ORDER BY id` : sql`ORDER BY id DESC`);

/** After `FROM`: the streams' events `e`, in order. */
function merged(streams: Streams, search: EventSearch): Sql {
  const each = [sql`false`, ...streams].map(
    (stream) => sql`(SELECT * FROM events e WHERE ${stream} AND ${search.inRange} ${inOrder(search)})`,
  );
  return sql`(SELECT * FROM (${joinSql(each, ' UNION ALL ')}) streams ${inOrder(search)} ${FENCE}) e`;
}

async function holdFew(tx: Queries, streams: Streams, search: EventSearch): Promise<boolean> {
  return (
    (await tx.$queryRaw<object[]>`SELECT 1 FROM ${merged(streams, search)} OFFSET ${FEW} LIMIT 1`).length ===
    0
  );
}

/** Of several guides, the first that holds few events, or else the last: by origin, no other tenant's are read. */
async function guideFor(tx: Queries, search: EventSearch): Promise<Streams | undefined> {
  const guides = [
    await byKind(tx, search),
    search.unrouted ? [IS_UNROUTED] : null,
    await byOrigin(tx, search),
  ].filter((streams): streams is Streams => streams !== null && streams.length <= MOST.streams);
  for (const guide of guides.slice(0, -1)) if (await holdFew(tx, guide, search)) return guide;
  return guides.at(-1);
}

/** The ids of the first matching events, in order. */
export async function firstEventIds(tx: Queries, search: EventSearch, limit: number): Promise<string[]> {
  const hasKey = isKeyed(search.filter) || search.byProviderId !== undefined;
  // Behind the fence, the planner thinks that every row is needed, and might sort them all.
  if (!hasKey) await tx.$executeRaw`SET LOCAL enable_sort = off`;
  const guide = hasKey ? undefined : await guideFor(tx, search);
  const rows = await tx.$queryRaw<{ id: string }[]>`
    SELECT id FROM ${guide ? merged(guide, search) : sql`events e`}
    WHERE ${conditionOf(search)} AND ${search.inRange} ${inOrder(search)} LIMIT ${limit}`;
  return rows.map(({ id }) => id);
}

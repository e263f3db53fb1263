import { firstIdAt } from '@/lib/domain/ids';
import type { Context, InputOf } from '@/lib/server/access/use-case';
import {
  earliestPrompt,
  filterCondition,
  receivedIn,
  scopeFilter,
} from '@/lib/server/ledger/reading/filter-sql';
import { allOf, FENCE, noSql, type Sql, sql } from '@/lib/server/platform/database/database';

type Input = Omit<InputOf<'listAttempts'>, 'cursor'>;

/** The last attempt of the page before. */
export interface After {
  id: string;
  no: number;
}

/** Attempts `a`, and the table whose index gives them by endpoint and delivery. */
interface Walk {
  rows: Sql;
  table: Sql;
}

/** As `attempts_failed_idx` spells it. */
const HAS_FAILED = sql`(status_code IS NULL OR status_code < 200 OR status_code > 299)`;
const IS_ACCEPTED = sql`NOT ${HAS_FAILED}`;

const byDelivery = (condition: Sql, ending = noSql): Walk => ({
  rows: sql`(SELECT endpoint_id, id AS delivery_id FROM deliveries d WHERE ${condition} ${ending}) tried
    CROSS JOIN LATERAL (SELECT * FROM attempts WHERE delivery_id = tried.delivery_id ${FENCE}) a`,
  table: sql`tried`,
});

/** A healthy endpoint's few failures are found without reading what it accepted. */
const byFailure = (condition: Sql): Walk => ({
  rows: sql`(SELECT * FROM attempts WHERE ${HAS_FAILED}) a
    CROSS JOIN LATERAL (SELECT FROM deliveries d WHERE id = a.delivery_id AND ${condition} ${FENCE}) tried`,
  table: sql`a`,
});

function wantsFailures({ accepted, status_class = 2, event_id }: Input): boolean {
  return !event_id && (accepted === false || status_class !== 2);
}

function deliveryCondition(context: Pick<Context, 'actor' | 'keyring'>, input: Input): Sql {
  const { event_id, type, channel } = input;
  return allOf([
    // The endpoint is named by `inReach`, and may be an alert's channel.
    filterCondition({ ...scopeFilter(context, { event_id, type }), traffic_only: undefined }),
    channel && sql`(SELECT ${channel} = ANY(channels) FROM events WHERE id = d.event_id)`,
    // A backlog that was never tried is passed over without a lookup for each.
    sql`d.last_attempt_no > 0`,
  ]);
}

function attemptCondition({ accepted, status_class, from, to }: Input): Sql {
  return allOf([
    accepted !== undefined && sql`(${IS_ACCEPTED}) = ${accepted}`,
    status_class !== undefined && sql`coalesce(a.status_code / 100, 0) = ${status_class}`,
    from && sql`a.created_at >= ${from}`,
    to && sql`a.created_at < ${to}`,
  ]);
}

/** A query for a page of attempts, and for one more if there is one. */
export function attemptPage(context: Pick<Context, 'actor' | 'keyring'>, input: Input, after?: After): Sql {
  const { endpoint_id, from, to, limit } = input;
  const [direction, beyond, reaching] =
    input.order === 'asc' ? [sql`ASC`, sql`>`, sql`>=`] : [sql`DESC`, sql`<`, sql`<=`];
  const inOrder = (endpoint: Sql, id: Sql): Sql =>
    sql`ORDER BY ${endpoint_id ? sql`${endpoint} ${direction},` : noSql} ${id} ${direction}`;
  const inReach = (endpoint: Sql, id: Sql, since?: Date): Sql =>
    allOf([
      // With `=`, the planner may get the order from the primary key, and walk past every other endpoint's history.
      endpoint_id && sql`${endpoint} = ANY(ARRAY[${endpoint_id}::uuid])`,
      receivedIn({ from: since, to }, id),
      after && sql`${id} ${reaching} ${after.id}::uuid`,
    ]);
  const isWanted = allOf([
    attemptCondition(input),
    after && sql`(a.delivery_id, a.attempt_no) ${beyond} (${after.id}::uuid, ${after.no}::int)`,
  ]);
  const page = ({ rows, table }: Walk, since?: Date): Sql => {
    const [endpoint, id] = [sql`${table}.endpoint_id`, sql`${table}.delivery_id`];
    return sql`(
      SELECT a.*, ${IS_ACCEPTED} AS accepted FROM ${rows}
      WHERE ${inReach(endpoint, id, since)} AND ${isWanted}
      ${inOrder(endpoint, id)}, a.attempt_no ${direction} LIMIT ${limit + 1}
    )`;
  };

  const matches = deliveryCondition(context, input);
  const walk = wantsFailures(input) ? byFailure(matches) : byDelivery(matches);
  if (!from) return page(walk);

  // A delivery that was tried since `from` is either about as new as that, or late. The late ones may lie anywhere in
  // history, so they are found by their index, and walked only once a page has ended among them.
  const since = earliestPrompt(from);
  const first = firstIdAt(since);
  const isLate = sql`${matches} AND d.late_attempt_at >= ${from} AND d.id < ${first}::uuid`;
  const [endpoint, id] = [sql`d.endpoint_id`, sql`d.id`];
  const late =
    after && after.id < first
      ? byDelivery(isLate)
      : byDelivery(sql`${isLate} AND ${inReach(endpoint, id)}`, sql`${inOrder(endpoint, id)} ${FENCE}`);
  return sql`
    SELECT * FROM (${page(walk, since)} UNION ALL ${page(late)}) found
    ORDER BY delivery_id ${direction}, attempt_no ${direction} LIMIT ${limit + 1}`;
}

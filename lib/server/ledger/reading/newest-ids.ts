import { DELIVERY_STATUSES } from '@/lib/domain/delivery/delivery';
import { type Grain, GRAINS } from '@/lib/domain/delivery/rollup-window';
import { FENCE, joinSql, noSql, type Sql, sql } from '@/lib/server/platform/database/database';
import { later } from '@/lib/util/time';
import { guidedByFacets, isFaceted } from './facet-counts';
import { FEW, filterCondition, isKeyed, queueOf, type ScopedFilter, triedIn } from './filter-sql';
import { guidedByKey } from './guided-by-key';
import { isRolledUp, ofEndpoints, rolledUpPart, sumOf } from './rollups';

const [MINUTE, HOUR, DAY] = GRAINS;

interface Search {
  filter: ScopedFilter;
  limit: number;
  /** No match was received after this. */
  latest: Date | 'infinity';
  /** The window and the cursor, as a condition on `d.id`. */
  inRange: Sql;
}

const lengthOf = (grain: Grain): Sql => sql`make_interval(secs => ${grain})`;

/**
 * Of the buckets inside the `spans`, the newest that together hold a page, as a row for each endpoint with a match.
 * One that reaches past the range may have its matches outside it, so it is kept and not counted.
 */
function newestBuckets({ filter, limit, latest }: Search, grain: Grain, spans: Sql): Sql {
  const [length, matches] = [lengthOf(grain), sumOf(filter.status)];
  const inSpan = sql`bucket >= span.start AND bucket < span.finish AND ${ofEndpoints(filter)}`;
  return sql`
    SELECT * FROM (
      SELECT *, sum(matches) FILTER (WHERE finish <= ${latest}::timestamptz)
                  OVER (ORDER BY start DESC GROUPS BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING) AS newer
      FROM (
        SELECT bucket AS start, bucket + ${length} AS finish, endpoint_id, sum(${matches}) AS matches, sum(pending) AS pending
        FROM (${spans}) span CROSS JOIN LATERAL (
          SELECT bucket, endpoint_id, pending, delivered, failed, dropped FROM delivery_counts
          WHERE grain_seconds = ${grain} AND ${inSpan} AND ${matches} <> 0
          UNION ALL
          SELECT date_bin(${length}, bucket, 'epoch'), endpoint_id, pending, delivered, failed, dropped FROM changes WHERE ${inSpan}
          ${FENCE}
        ) counted
        WHERE bucket <= ${latest}::timestamptz AND bucket + ${length} > ${filter.from ?? '-infinity'}::timestamptz
        GROUP BY bucket, endpoint_id HAVING sum(${matches}) > 0
      ) holding
    ) running WHERE coalesce(newer, 0) < ${limit}`;
}

/** A short backlog is read by its endpoints, so that another's long one is never in the way. */
function pendingInMinutes({ limit, inRange }: Search): Sql {
  const endpoints = sql`SELECT DISTINCT endpoint_id FROM minutes WHERE pending > 0`;
  return sql`(
    WITH short AS MATERIALIZED (
      SELECT id, e.endpoint_id FROM (${endpoints}) e CROSS JOIN LATERAL (
        (SELECT delivery_id AS id FROM queue WHERE endpoint_id = e.endpoint_id AND claim IS NULL ORDER BY track, due_at)
        UNION ALL SELECT delivery_id FROM queue WHERE endpoint_id = e.endpoint_id AND claim IS NOT NULL
      ) queued LIMIT ${FEW}
    )
    SELECT id FROM short d WHERE ${inRange} AND (SELECT count(*) FROM short) < ${FEW}
    UNION ALL (
      SELECT id FROM (SELECT delivery_id AS id, endpoint_id FROM queue) d
      WHERE ${inRange} AND (SELECT count(*) FROM short) = ${FEW} AND (endpoint_id IN (${endpoints})) IS TRUE
        AND id >= (SELECT first_id_at(min(start)) FROM minutes) AND id < (SELECT first_id_at(max(finish)) FROM minutes)
      ORDER BY id DESC LIMIT ${limit}
    )
  )`;
}

function inMinutes({ limit, inRange }: Search, state: Sql): Sql {
  return sql`
    SELECT d.id FROM minutes m CROSS JOIN LATERAL (
      SELECT id FROM deliveries d
      WHERE endpoint_id = m.endpoint_id AND id >= first_id_at(m.start) AND id < first_id_at(m.finish)
        AND ${state} AND ${inRange}
      ORDER BY id DESC LIMIT ${limit}
    ) d`;
}

/** The rollups say which days, then hours, then minutes hold the page, and only those minutes are read. */
function guidedByRollups(search: Search): Sql {
  const { status } = search.filter;
  const branches = status
    ? DELIVERY_STATUSES.filter((one) => status.includes(one)).map((one) =>
        one === 'pending'
          ? pendingInMinutes(search)
          : inMinutes(search, filterCondition({ status: [one] } as ScopedFilter)),
      )
    : [inMinutes(search, sql`true`)];
  return sql`
    WITH changes AS MATERIALIZED (SELECT * FROM delivery_count_changes),
    days AS (${newestBuckets(search, DAY, sql`SELECT '-infinity'::timestamptz AS start, 'infinity'::timestamptz AS finish`)}),
    hours AS (${newestBuckets(search, HOUR, sql`SELECT DISTINCT start, finish FROM days`)}),
    minutes AS MATERIALIZED (${newestBuckets(search, MINUTE, sql`SELECT DISTINCT start, finish FROM hours`)})
    SELECT id FROM (${joinSql(branches, ' UNION ALL ')}) found ORDER BY id DESC LIMIT ${search.limit}`;
}

/** No item of the selection is newer. A small one is read whole, and needs no ceiling. */
const ceilingOf = (selectionId: string): Sql => sql`coalesce((
  SELECT delivery_id FROM selection_items
  WHERE selection_id = ${selectionId}::uuid AND (SELECT count FROM selections WHERE id = ${selectionId}::uuid) >= ${FEW}
  ORDER BY 1 DESC LIMIT 1
), first_id_at('infinity'))`;

/** Starts a search by reading at the newest delivery that could match, past whatever came after it. */
function belowCeiling(filter: ScopedFilter, before?: string): Sql {
  if (filter.selection_id && !before) return sql`d.id <= ${ceilingOf(filter.selection_id)}`;
  if (isKeyed(filter)) return sql`true`;
  const isUnindexed = filter.status?.some((one) => one === 'delivered' || one === 'pending');
  return isUnindexed ? sql`d.id <= (${newestIds(rolledUpPart(filter), 1, before)})` : sql`true`;
}

/**
 * A query for the ids of a filter's newest deliveries, in no order. No index tells the delivered, the pending or the
 * default tenant's from the rest, so where the newest few do not fill the page, the rollups lead to it.
 */
export function newestIds(filter: ScopedFilter, limit: number, before?: string): Sql {
  const byKey = guidedByKey(filter, limit, before);
  if (byKey) return byKey;
  const { from, to } = filter;
  const newest = (count: number): Sql => sql`ORDER BY id DESC LIMIT ${count}`;
  const end = Math.min(
    to?.getTime() ?? Infinity,
    before ? parseInt(before.replace('-', '').slice(0, 12), 16) : Infinity,
  );
  const latest = end < Date.UTC(9999, 0) ? new Date(end) : 'infinity';
  if (!isRolledUp(filter)) {
    const condition = filterCondition(filter, before);
    const matches = sql`SELECT id FROM deliveries d WHERE ${condition}`;
    if (isFaceted(filter)) {
      const window = latest === 'infinity' ? filter : { ...filter, to: later(latest, 1) };
      const guided = guidedByFacets(window, condition, limit);
      if (filter.status?.join() !== 'pending') return guided;
      // While it is short, the queue is the better guide to what is pending.
      const isLong = sql`EXISTS (SELECT FROM ${queueOf(filter)} OFFSET ${FEW})`;
      return sql`(${matches} AND NOT ${isLong} ${newest(limit)}) UNION ALL SELECT id FROM (${guided}) guided WHERE ${isLong}`;
    }
    const tried = triedIn(filter);
    if (!tried) return sql`${matches} AND ${belowCeiling(filter, before)} ${newest(limit)}`;
    // The late ones may lie anywhere in history, so a first page finds them by their index and not by walking to them.
    const late = sql`SELECT id FROM (${matches} AND ${tried.late} ${before ? noSql : FENCE}) late`;
    return sql`(${matches} AND ${tried.prompt} ${newest(limit)}) UNION ALL (${late} ${newest(limit)}) ${newest(limit)}`;
  }

  const inRange = filterCondition({ from, to } as ScopedFilter, before);
  return sql`
    WITH at_hand AS MATERIALIZED (
      SELECT id FROM (SELECT * FROM deliveries d WHERE ${inRange} ${newest(limit + FEW)}) d
      WHERE ${filterCondition({ ...filter, status: undefined })} AND status = ANY(${filter.status ?? DELIVERY_STATUSES}::delivery_status[])
      ${newest(limit)}
    )
    SELECT id FROM at_hand WHERE (SELECT count(*) FROM at_hand) = ${limit}
    UNION ALL
    SELECT id FROM (${guidedByRollups({ filter, limit, latest, inRange })}) guided WHERE (SELECT count(*) FROM at_hand) < ${limit}`;
}

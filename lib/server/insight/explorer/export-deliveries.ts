import { ReadableStream } from 'node:stream/web';
import { setImmediate } from 'node:timers/promises';
import type { Delivery } from '@/lib/contracts/deliveries';
import type { Download } from '@/lib/contracts/route';
import type { IdPrefix } from '@/lib/domain/ids';
import type { Context, UseCase } from '@/lib/server/access/use-case';
import { deliveryRows } from '@/lib/server/insight/deliveries/delivery-rows';
import { boundedQuery } from '@/lib/server/ledger/reading/bounded-query';
import { type ScopedFilter, scopeFilter } from '@/lib/server/ledger/reading/filter-sql';
import { newestIds } from '@/lib/server/ledger/reading/newest-ids';
import { joinSql, type Sql, sql } from '@/lib/server/platform/database/database';
import { type Cell, csvHeader, csvLine } from '@/lib/util/csv';

/** No index gives an outage's deliveries in order, so each of its pages sorts them all, and there had better be few. */
const pageSize = ({ outage_id }: ScopedFilter): number => (outage_id ? 20_000 : 2500);
const SLICE = 125;

const asId = (prefix: IdPrefix, column: Sql): Sql => sql`public_id(${prefix}::text, ${column})`;
const asTime = (column: Sql): Sql => sql`to_char(${column}, 'YYYY-MM-DD"T"HH24:MI:SS.MS"Z"')`;

/** Each field as the API spells it. PostgreSQL does this several times as fast as Prisma and a schema would. */
const CELLS: Record<keyof Delivery | 'failure_class', Sql> = {
  id: asId('dlv', sql`id`),
  event_id: asId('evt', sql`event_id`),
  endpoint_id: asId('ep', sql`endpoint_id`),
  endpoint_name: sql`endpoint_name`,
  source_id: asId('src', sql`source_id`),
  tenant: sql`tenant`,
  type: sql`shown_type`,
  entity_key: sql`entity_key`,
  status: sql`status`,
  attempts: sql`attempts`,
  max_attempts: sql`max_attempts`,
  last_status_code: sql`last_status_code`,
  last_error: sql`last_error`,
  error_class: sql`error_class`,
  last_attempt_at: asTime(sql`last_attempt_at`),
  dropped_reason: sql`dropped_reason`,
  next_attempt_at: asTime(sql`next_attempt_at`),
  waits_until: asTime(sql`waits_until`),
  waits_for: sql`(
    SELECT to_json(holder) FROM (SELECT ${asId('dlv', sql`waits_for_id`)} AS delivery_id, waits_for_stuck IS TRUE AS is_stuck) holder
    WHERE waits_for_id IS NOT NULL
  )`,
  provenance: sql`provenance`,
  replay_of: asId('dlv', sql`replay_of`),
  superseded_by: asId('dlv', sql`superseded_by`),
  run_id: asId('run', sql`run_id`),
  transform_version: sql`transform_version`,
  received_at: asTime(sql`received_at`),
  outcome: sql`result`,
  failure_class: sql`failure_class`,
};

// `json_build_array` would look up the type of every cell of every row.
const AS_TEXTS = sql`array_to_json(ARRAY[${joinSql(Object.values(CELLS).map((cell) => sql`(${cell})::text`))}])`;

type Page = { id: string; cells: string }[];

function readPage({ db }: Context, filter: ScopedFilter, before?: string): Promise<Page> {
  const rows = deliveryRows(
    sql`SELECT * FROM deliveries WHERE id = ANY(ARRAY(${newestIds(filter, pageSize(filter), before)}))`,
  );
  return boundedQuery(db, sql`SELECT id, ${AS_TEXTS}::text AS cells FROM (${rows}) shown ORDER BY id DESC`);
}

/** Writes each page while PostgreSQL reads the next, and lets other requests in between its slices. */
async function* csvFrom(context: Context, filter: ScopedFilter, first: Page): AsyncGenerator<Buffer> {
  yield Buffer.from(csvHeader(Object.keys(CELLS)));
  for (let page: Page | undefined = first; page;) {
    const last: Page[number] | undefined = page[pageSize(filter) - 1];
    const next: Promise<Page> | undefined = last && readPage(context, filter, last.id);
    next?.catch((err: unknown) => context.log.error({ err }, 'An export broke off'));
    for (let start = 0; start < page.length; start += SLICE) {
      await setImmediate();
      const lines = page.slice(start, start + SLICE).map(({ cells }) => csvLine(JSON.parse(cells) as Cell[]));
      yield Buffer.from(lines.join(''));
    }
    page = await next;
  }
}

/**
 * It has no limit, and reads one page ahead of what has been taken. A failure on the first page is a refusal;
 * a later one breaks the connection, so that a part of the file never passes for the whole.
 */
export const exportDeliveries: UseCase<'exportDeliveries'> = async (context, input) => {
  const filter = scopeFilter(context, input);
  const csv = csvFrom(context, filter, await readPage(context, filter));
  return {
    contentType: 'text/csv; charset=utf-8',
    filename: `deliveries-${context.now.toISOString().replace(/[-:]|\.\d+/g, '')}.csv`,
    body: ReadableStream.from(csv) as Download['body'],
  };
};

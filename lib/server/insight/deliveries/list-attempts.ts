import { indexedLabel } from '@/lib/domain/delivery/indexed-text';
import { eventIdOf, firstIdAt, toUuid } from '@/lib/domain/ids';
import { tenantCondition } from '@/lib/server/access/actors/tenancy';
import { invalidField } from '@/lib/server/access/parse-input';
import type { InputOf, UseCase } from '@/lib/server/access/use-case';
import { boundedQuery } from '@/lib/server/ledger/reading/bounded-query';
import { earliestPrompt } from '@/lib/server/ledger/reading/filter-sql';
import { isNoListener } from '@/lib/server/ledger/reading/traffic';
import { allOf, FENCE, joinSql, type Sql, sql } from '@/lib/server/platform/database/database';
import { checkedCursor, toPage } from '@/lib/server/platform/database/paging';
import type { Attempt } from '@/lib/server/platform/generated/client';
import { attemptViews } from './delivery-story';

type Input = InputOf<'listAttempts'>;

const IS_ACCEPTED = sql`(a.status_code BETWEEN 200 AND 299) IS TRUE`;

function deliveryCondition({ endpoint_id, event_id, type, channel, to }: Input): Sql {
  return allOf([
    endpoint_id && sql`d.endpoint_id = ${endpoint_id}::uuid`,
    event_id && sql`d.id BETWEEN ${event_id}::uuid AND last_delivery_of(${event_id}::uuid)`,
    type && sql`d.type = ANY(${type.map(indexedLabel)}::text[])`,
    channel && sql`(SELECT ${channel} = ANY(channels) FROM events WHERE id = d.event_id)`,
    to && sql`d.id < ${firstIdAt(to)}::uuid`,
    isNoListener(sql`d.endpoint_id`),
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

/** A delivery that was tried since `from` is either about as new as that, or in the index of late attempts. */
function triedSince(from: Date | undefined): Sql[] {
  if (!from) return [sql`true`];
  const first = sql`${firstIdAt(earliestPrompt(from))}::uuid`;
  return [sql`d.id >= ${first}`, sql`d.id < ${first} AND d.late_attempt_at >= ${from}`];
}

export const listAttempts: UseCase<'listAttempts'> = async (context, input) => {
  const { endpoint_id, event_id, cursor, limit, order } = input;
  if (!endpoint_id && !event_id) throw invalidField('endpoint_id', 'is required, unless event_id is given.');
  const [direction, beyond] = order === 'asc' ? [sql`ASC`, sql`>`] : [sql`DESC`, sql`<`];
  const last = cursor && {
    id: toUuid(checkedCursor(cursor, /^[0-9a-f]{32}\d{1,9}$/).slice(0, 32)),
    no: Number(cursor.slice(32)),
  };
  const matches = allOf([
    deliveryCondition(input),
    tenantCondition(context.actor, sql`d.tenant`),
    last && (order === 'asc' ? sql`d.id >= ${last.id}::uuid` : sql`d.id <= ${last.id}::uuid`),
  ]);
  const isWanted = allOf([
    attemptCondition(input),
    last && sql`(a.delivery_id, a.attempt_no) ${beyond} (${last.id}::uuid, ${last.no}::int)`,
  ]);
  const pages = triedSince(input.from).map(
    (isTried) => sql`(
      SELECT a.*, ${IS_ACCEPTED} AS accepted FROM deliveries d
      CROSS JOIN LATERAL (SELECT * FROM attempts a WHERE a.delivery_id = d.id AND ${isWanted} ${FENCE}) a
      WHERE ${matches} AND ${isTried} ORDER BY d.id ${direction}, a.attempt_no ${direction} LIMIT ${limit + 1}
    )`,
  );
  const rows = await boundedQuery<Attempt & { accepted: boolean }>(
    context.db,
    sql`SELECT * FROM (${joinSql(pages, ' UNION ALL ')}) found
        ORDER BY delivery_id ${direction}, attempt_no ${direction} LIMIT ${limit + 1}`,
  );
  const attempts = (await attemptViews(context, rows)).map((attempt) => ({
    ...attempt,
    event_id: eventIdOf(attempt.delivery_id),
    cursor: attempt.delivery_id.replaceAll('-', '') + String(attempt.attempt_no),
  }));
  return toPage(attempts, input, (attempt) => attempt.cursor);
};

import type { StatusCounts } from '@/lib/contracts/deliveries';
import type { ParsedFilter } from '@/lib/contracts/filter';
import { groupBy } from '@/lib/domain/group-by';
import { OUTAGE_STATUSES, type Spells, statusOf, summarize } from '@/lib/domain/outage';
import type { OutputOf } from '@/lib/server/access/use-case';
import { filterCondition, missedBefore, type ScopedFilter } from '@/lib/server/deliveries/filter-sql';
import { countedRows, NO_DELIVERIES, rolledUpRows, SUMS } from '@/lib/server/deliveries/rollups';
import { type Queries, type Sql, sql } from '@/lib/server/platform/database';
import type { SpellRow } from './spell-rows';

export type OutageView = OutputOf<'listOutages'>['items'][number];

const NAMED_ENDPOINTS = 20;

/** Nothing can be sent to a deleted endpoint, so what it missed is not counted as left to do. */
async function countsOf(
  db: Queries,
  endpointIds: string[],
  window: ParsedFilter,
  began: Date,
): Promise<StatusCounts & { earlier: number }> {
  const deleted = await db.endpoint.findMany({
    where: { id: { in: endpointIds }, deleted_at: { not: null } },
    select: { id: true },
  });
  const endpoint_id = endpointIds.filter((id) => !deleted.some((gone) => gone.id === id));
  // It names only endpoints whose spells the caller may see, which is all the scope that it needs.
  const filter = { ...window, endpoint_id } as ScopedFilter;
  const sum = async (rows: Sql): Promise<StatusCounts> =>
    (await db.$queryRaw<StatusCounts[]>`SELECT ${SUMS} FROM (${rows}) counted`)[0] ?? NO_DELIVERIES;
  const all = await sum(rolledUpRows(filter));
  // The window reaches back to the oldest delivery that the outage touched, past failures that it did not.
  const { failed, dropped } = await sum(
    countedRows(sql`${filterCondition(filter)} AND ${missedBefore(began)}`),
  );
  return { ...all, failed: all.failed - failed, dropped: all.dropped - dropped, earlier: failed + dropped };
}

async function namedEndpoints(
  db: Queries,
  spells: Spells<SpellRow>,
  now: Date,
): Promise<OutageView['endpoints']> {
  const shown = spells
    .map((spell) => ({
      id: spell.endpoint_id,
      tenant: spell.tenant,
      status: statusOf([spell], now),
      disabled: spell.disabled_at !== null,
    }))
    .sort(
      (a, b) =>
        OUTAGE_STATUSES.indexOf(a.status) - OUTAGE_STATUSES.indexOf(b.status) ||
        Number(b.disabled) - Number(a.disabled),
    )
    .slice(0, NAMED_ENDPOINTS);
  const rows = await db.endpoint.findMany({
    where: { id: { in: shown.map(({ id }) => id) } },
    select: { id: true, name: true },
  });
  const names = new Map(rows.map(({ id, name }) => [id, name]));
  return shown.map((endpoint) => ({ ...endpoint, name: names.get(endpoint.id) ?? '' }));
}

/** An outage as far as these spells show it, so someone who is limited to some tenants learns nothing of the rest. */
export async function outageView(db: Queries, spells: Spells<SpellRow>, now: Date): Promise<OutageView> {
  const { window, ...summary } = summarize(spells);
  const endpoint_id = spells.map((spell) => spell.endpoint_id);
  const { earlier, ...counts } = await countsOf(db, endpoint_id, window, summary.first_failure_at);
  // Without this field, rollups can answer for the filter.
  const missed_since = earlier > 0 ? summary.first_failure_at : undefined;
  return {
    ...summary,
    id: spells[0].outage_id ?? spells[0].id,
    status: statusOf(spells, now),
    endpoint_count: spells.length,
    failing_endpoint_ids: spells
      .filter((spell) => statusOf([spell], now) === 'ongoing')
      .map((spell) => spell.endpoint_id),
    endpoints: await namedEndpoints(db, spells, now),
    counts,
    filter: {
      endpoint_id,
      status: ['failed', 'dropped'],
      from: window.from,
      to: window.to ?? now,
      missed_since,
    },
  };
}

export function byOutage(spells: SpellRow[]): Map<string | null, Spells<SpellRow>> {
  return groupBy(spells, ({ outage_id }) => outage_id);
}

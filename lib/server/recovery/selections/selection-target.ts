import { idPattern } from '@/lib/domain/ids';
import { MAX_SELECTION_COUNT, type ReplayKind } from '@/lib/domain/recovery/recovery';
import { Refusal } from '@/lib/domain/refusal';
import type { Actor } from '@/lib/server/access/actors/actor';
import { tenantCondition } from '@/lib/server/access/actors/tenancy';
import { visibleTo } from '@/lib/server/access/actors/visible-to';
import { invalidField } from '@/lib/server/access/parse-input';
import type { Context, InputOf } from '@/lib/server/access/use-case';
import { CANDIDATES } from '@/lib/server/ledger/eligibility/eligibility';
import { filterCondition, scopeFilter } from '@/lib/server/ledger/reading/filter-sql';
import type { Freeze } from '@/lib/server/ledger/transitions/freeze';
import { type Queries, sql, type Sql, uuidArray } from '@/lib/server/platform/database/database';

export interface Target extends Pick<Freeze, 'matching' | 'routing' | 'maxCount'> {
  /** Of a backfill's events, how many the content filter may yet stop, by a redacted value. */
  undecided?: number;
  /** Of the given ids, those that name nothing that the actor can see. */
  unknownIds: (tx: Queries, matched: number) => Promise<string[]>;
}

const TABLES = { dlv: { table: sql`deliveries d`, row: sql`d` }, evt: { table: sql`events e`, row: sql`e` } };

/** The deliveries `d`, or the events `e`, that have these ids. */
export function targetOfIds(
  actor: Actor,
  prefix: keyof typeof TABLES,
  given: string[],
  maxCount = MAX_SELECTION_COUNT,
): Target {
  const { table, row } = TABLES[prefix];
  const ids = given.map((id) => id.trim().toLowerCase());
  const pattern = idPattern(prefix);
  const wellFormed = ids.filter((id) => pattern.test(id));
  const uuids = uuidArray(wellFormed.map((id) => id.slice(-32)));
  const visible = tenantCondition(actor, sql`${row}.tenant`);
  return {
    // In order, each lookup finds its page where the last one left it.
    matching: sql`${row}.id IN (SELECT DISTINCT ON (id) id FROM unnest(${uuids}) AS id ORDER BY id) AND ${visible}`,
    maxCount,
    async unknownIds(tx, matched) {
      const unknown = new Set(wellFormed.length === ids.length ? [] : ids.filter((id) => !pattern.test(id)));
      if (matched === wellFormed.length) return [...unknown];
      const missing = await tx.$queryRaw<{ id: string }[]>`
        SELECT public_id(${prefix}::text, given) AS id FROM unnest(${uuids}) AS given
        WHERE NOT EXISTS (SELECT FROM ${table} WHERE ${row}.id = given AND ${visible})`;
      for (const { id } of missing) unknown.add(id);
      return [...unknown];
    },
  };
}

export function targetOfFilter(matching: Sql, maxCount: number | undefined): Target {
  if (maxCount === undefined) throw invalidField('max_count', 'is required with a filter.');
  return { matching, maxCount, unknownIds: () => Promise.resolve([]) };
}

/** What a replay is made from: explicit ids, or a filter with its `max_count`. */
export function replayTarget(
  context: Context,
  kind: ReplayKind,
  { delivery_ids, event_ids, filter, max_count }: Omit<InputOf<'createSelection'>, 'kind'>,
): Target {
  if (event_ids) throw invalidField('event_ids', 'are for a backfill. Give delivery_ids.');
  if (delivery_ids && filter) throw invalidField('filter', 'cannot be given together with delivery_ids.');
  if (delivery_ids) return targetOfIds(context.actor, 'dlv', delivery_ids, max_count);
  if (!filter) throw invalidField('filter', 'or delivery_ids is required.');

  // A filter that names no state means those that this kind sends; it does not count all history as left out.
  const inState = filter.status && kind === 'recover' ? sql`true` : CANDIDATES[kind];
  return targetOfFilter(sql`${filterCondition(scopeFilter(context, filter))} AND ${inState}`, max_count);
}

/** A dry run of what a search has found so far would pass for all that there is. */
export async function requireSearchEnded({ db, actor }: Context, id: string | undefined): Promise<void> {
  if (id && (await visibleTo(actor, db).bodySearch.count({ where: { id, sealed_order: { not: null } } })) > 0)
    throw new Refusal('conflict', 'The search of bodies is still running. Wait for it to end, or stop it.');
}

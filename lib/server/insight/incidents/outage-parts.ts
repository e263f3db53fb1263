import { firstIdAt } from '@/lib/domain/ids';
import { summarize } from '@/lib/domain/outage/outage';
import { type Stretch, withoutOverlap } from '@/lib/domain/recovery/affected';
import type { Actor } from '@/lib/server/access/actors/actor';
import { acrossTenants, alreadyScoped, visibleTo } from '@/lib/server/access/actors/visible-to';
import { findSpells, type SpellRow } from '@/lib/server/insight/overview/spell-rows';
import type { Queries } from '@/lib/server/platform/database/database';
import { groupBy } from '@/lib/util/group-by';
import { later, latest } from '@/lib/util/time';
import { itemsWindow, type Window } from './items-window';

/** One endpoint's part of one of an incident's outages. */
export interface OutagePart extends Stretch {
  outage_id: string;
  tenant: string;
  endpoint_name: string;
  reports_outcomes: boolean;
  failed_attempts: number;
  /** The commonest status code or class of error. */
  cause: string | null;
  may_lack_records: boolean;
  /** Null when only a selection ties it to the incident. */
  attached_by: string | null;
  attached_at: Date | null;
}

type Unnamed = Omit<OutagePart, 'endpoint_name' | 'reports_outcomes'>;

/** An event fails a little after it is received. */
const FAILS_WITHIN_MS = 2 * 60_000;

/** Gives a test for whether retention has reached the records of events that were received at some time. */
export async function purgeReach(db: Queries): Promise<(received: Date) => boolean> {
  const cursors = await acrossTenants(db).purgeCursor.findMany({
    where: { stage: 'records', purged: { gt: 0 } },
  });
  return (received) => cursors.some(({ after_id }) => after_id > firstIdAt(received));
}

async function named(db: Queries, parts: Unnamed[]): Promise<OutagePart[]> {
  if (parts.length === 0) return [];
  const rows = await alreadyScoped(db).endpoint.findMany({
    where: { id: { in: [...new Set(parts.map(({ endpoint_id }) => endpoint_id))] } },
    select: { id: true, name: true, reports_outcomes: true },
  });
  const endpoints = new Map(rows.map((row) => [row.id, row]));
  return withoutOverlap(parts).map((part) => ({
    ...part,
    endpoint_name: endpoints.get(part.endpoint_id)?.name ?? '',
    reports_outcomes: endpoints.get(part.endpoint_id)?.reports_outcomes ?? false,
  }));
}

/**
 * A spell knows only what failed in it. An older delivery may have been dropped by it, or may still wait, without one
 * attempt in that time. Gives the oldest such delivery's time, by spell. As a subquery, its bound is worked out once.
 */
async function untriedSince(db: Queries, spells: SpellRow[]): Promise<Map<string, Date>> {
  const newest = spells.map(({ received_from }) => received_from).reduce(latest);
  const rows = await db.$queryRaw<{ id: string; since: Date }[]>`
    WITH waiting AS (
      SELECT endpoint_id, min((SELECT received_at FROM deliveries WHERE id = delivery_id AND run_id IS NULL)) AS since
      FROM queue
      WHERE endpoint_id = ANY(${spells.map(({ endpoint_id }) => endpoint_id)}::uuid[]) AND delivery_id < ${firstIdAt(newest)}::uuid
      GROUP BY 1
    )
    SELECT s.id, least(s.received_from, waiting.since, (
      SELECT min(received_at) FROM deliveries
      WHERE endpoint_id = s.endpoint_id AND missed_as IS NOT NULL AND id < (SELECT first_id_at(s.received_from))
        AND missed_at BETWEEN s.first_failure_at AND coalesce(s.ended_at, 'infinity')
    )) AS since
    FROM failure_spells s LEFT JOIN waiting USING (endpoint_id) WHERE s.id = ANY(${spells.map(({ id }) => id)}::uuid[])`;
  return new Map(rows.map(({ id, since }) => [id, since]));
}

async function fromSpells(db: Queries, spells: SpellRow[]): Promise<Unnamed[]> {
  if (spells.length === 0) return [];
  const [isReached, since] = [await purgeReach(db), await untriedSince(db, spells)];
  return spells.map((spell) => {
    const { status_code, error_class } = summarize([spell]);
    const received_from = since.get(spell.id) ?? spell.received_from;
    return {
      outage_id: spell.outage_id ?? spell.id,
      endpoint_id: spell.endpoint_id,
      tenant: spell.tenant,
      received_from,
      began_at: spell.first_failure_at,
      ended_at: spell.ended_at,
      failed_attempts: spell.failures,
      cause: error_class ?? status_code?.toString() ?? null,
      may_lack_records: isReached(received_from),
      attached_by: null,
      attached_at: null,
    };
  });
}

export async function partsOfOutage(db: Queries, actor: Actor, outage_id: string): Promise<OutagePart[]> {
  return named(db, await fromSpells(db, await findSpells(visibleTo(actor, db), { outage_id })));
}

function readAttached(db: Queries, actor: Actor, incident: string): Promise<Unnamed[]> {
  return visibleTo(actor, db).incidentOutage.findMany({
    where: { incident },
    omit: { incident: true },
    orderBy: { endpoint_id: 'asc' },
  });
}

export async function attachedParts(db: Queries, actor: Actor, ticket: string): Promise<OutagePart[]> {
  return named(db, await readAttached(db, actor, ticket));
}

const overlaps = ({ first_failure_at, ended_at }: SpellRow, { from, to }: Window): boolean =>
  first_failure_at < later(to, FAILS_WITHIN_MS) && (!ended_at || ended_at >= from);

/** The outages that these selections' endpoints had while their events arrived, with every other endpoint in them. */
async function spellsBehind(db: Queries, actor: Actor, selectionIds: string[]): Promise<SpellRow[]> {
  const whole = await itemsWindow(db, selectionIds);
  if (!whole) return [];
  const targets = await alreadyScoped(db).selectionEndpoint.findMany({
    where: { selection_id: { in: selectionIds } },
    select: { selection_id: true, endpoint_id: true },
  });
  const nearby = await findSpells(visibleTo(actor, db), {
    endpoint_id: { in: [...new Set(targets.map(({ endpoint_id }) => endpoint_id))] },
    outage_id: { not: null },
    first_failure_at: { lt: later(whole.to, FAILS_WITHIN_MS) },
    OR: [{ ended_at: null }, { ended_at: { gte: whole.from } }],
  });
  const byEndpoint = groupBy(nearby, ({ endpoint_id }) => endpoint_id);
  const outageIds = new Set<string>();
  for (const { selection_id, endpoint_id } of targets) {
    const spells = byEndpoint.get(endpoint_id);
    const window = spells && (await itemsWindow(db, [selection_id]));
    for (const spell of spells ?? [])
      if (window && spell.outage_id && overlaps(spell, window)) outageIds.add(spell.outage_id);
  }
  return outageIds.size > 0 ? findSpells(visibleTo(actor, db), { outage_id: { in: [...outageIds] } }) : [];
}

/** Those that are attached, and those behind its selections, as far as the actor's tenants go. Oldest first. */
export async function partsOfIncident(
  db: Queries,
  actor: Actor,
  ticket: string,
  selectionIds: string[],
): Promise<OutagePart[]> {
  const keyOf = ({ endpoint_id, began_at }: Stretch): string => `${endpoint_id} ${began_at.getTime()}`;
  const behind = await fromSpells(db, await spellsBehind(db, actor, selectionIds));
  const parts = [...behind, ...(await readAttached(db, actor, ticket))];
  return named(db, [...new Map(parts.map((part) => [keyOf(part), part])).values()]);
}

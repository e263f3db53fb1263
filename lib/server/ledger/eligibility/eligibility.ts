import {
  type Exclusion,
  POLICIES_ALLOWING,
  type RecoveryKind,
  type ReplayKind,
} from '@/lib/domain/recovery/recovery';
import { found } from '@/lib/domain/refusal';
import { inLineage } from '@/lib/server/ledger/reading/lineage';
import { FENCE, type Queries, sql, type Sql } from '@/lib/server/platform/database/database';
import type { Selection } from '@/lib/server/platform/generated/client';

// The one rule for whether a delivery may be replayed. Freezing, counting, admitting and claiming all ask it, and so
// does a delivery's page, so what a dry run promises still holds when each item is sent. Everything here is SQL on a
// delivery `d` and its `endpoint`.

export interface ReplayRule {
  kind: RecoveryKind;
  /** A rebuild leaves out what `repairOf` finds. */
  only_left: boolean;
  incident: string | null;
  /** A backfill's endpoint. Naming it saves a lookup for each event that is older than its first delivery. */
  endpoint_id?: string;
}

/** No endpoint's row is ever removed. With an inner join, the planner may read the deliveries once for each endpoint. */
export const JOIN_ENDPOINT = sql`LEFT JOIN endpoints endpoint ON endpoint.id = d.endpoint_id`;

/** The version that a body made now would have. 0 is the payload as it arrived. */
export const PRESENT_TRANSFORM = sql`CASE WHEN endpoint.has_transform THEN endpoint.transform_version ELSE 0 END`;

/** After `FROM`: the lineage's open dead letter, of which there is at most one. */
export const OPEN_DEAD_LETTER = sql`dead_letters WHERE event_id = d.event_id AND endpoint_id = d.endpoint_id AND closed_at IS NULL`;

/** For a backfill, whose `d` is a delivery that it would make. One that it has made is its own, and does not count. */
function hasDelivery({ endpoint_id }: ReplayRule): Sql {
  const mayHave = endpoint_id
    ? sql`(d.event_id >= (SELECT event_id FROM deliveries WHERE endpoint_id = ${endpoint_id}::uuid ORDER BY id LIMIT 1)) IS TRUE`
    : sql`true`;
  return sql`d.run_id IS NULL AND ${mayHave} AND (
    SELECT true FROM deliveries WHERE endpoint_id = d.endpoint_id AND id BETWEEN d.event_id AND last_delivery_of(d.event_id) LIMIT 1
  )`;
}

/** What each kind looks among, in a form that an index serves. A filter that names no state means these. */
export const CANDIDATES: Record<ReplayKind, Sql> = {
  recover: sql`d.missed_as IS NOT NULL`,
  redrive: sql`EXISTS (SELECT FROM dead_letters WHERE delivery_id = d.id AND closed_at IS NULL)`,
  rebuild: sql`true`,
};

/** Closing an incident ends its story, so what was rebuilt under it counts no longer: a new bug needs it all again. */
function isRebuilt(incident: string | null): Sql {
  return sql`(d.superseded_by IS NOT NULL OR d.replay_of IS NOT NULL) AND EXISTS (
    SELECT FROM deliveries rebuilt
    WHERE ${inLineage(sql`rebuilt.id`, sql`d.id`)} AND provenance = 'rebuild' AND status = 'delivered'
      AND superseded_by IS NULL AND transform_version = ${PRESENT_TRANSFORM}
      AND (SELECT bool_or(result = 'applied') OR bool_and(result = 'stale') FROM outcomes WHERE delivery_id = rebuilt.id) IS NOT FALSE
      AND (
        SELECT ticket = ${incident} OR closed_at IS NULL
        FROM runs JOIN selections ON selections.id = selection_id JOIN incidents ON ticket = incident AND incidents.tenant = rebuilt.tenant
        WHERE runs.id = rebuilt.run_id
      )
    ${FENCE}
  )`;
}

/** For a rebuild: how this event has already been put right at this endpoint, or null. */
export function repairOf({ kind, incident }: ReplayRule): Sql {
  if (kind !== 'rebuild') return sql`NULL::text`;
  return sql`CASE
    WHEN EXISTS (SELECT FROM reconciliations WHERE ${inLineage(sql`delivery_id`, sql`d.id`)} ${FENCE}) THEN 'reconciled'
    WHEN ${isRebuilt(incident)} THEN 'already_rebuilt'
  END`;
}

/** Why there is no need to send it. A rebuild starts from the raw payload, so it does not care what came between. */
function whyNeedless(rule: ReplayRule, isEnqueued: boolean): Sql {
  if (rule.kind === 'backfill')
    return sql`CASE
      WHEN ${isEnqueued ? sql`false` : hasDelivery(rule)} THEN 'has_delivery'
      WHEN endpoint.channels <> '{}' AND (SELECT channels && endpoint.channels FROM events WHERE id = d.event_id) IS NOT TRUE
        THEN 'other_channel'
    END`;
  if (rule.kind === 'rebuild') return rule.only_left ? repairOf(rule) : sql`NULL`;
  const isOwed =
    rule.kind === 'redrive'
      ? sql`EXISTS (SELECT FROM ${OPEN_DEAD_LETTER})`
      : isEnqueued
        ? sql`true`
        : CANDIDATES.recover;
  return sql`CASE
    WHEN NOT ${isOwed} THEN 'wrong_state'
    WHEN d.superseded_by IS NOT NULL THEN 'superseded'
    WHEN EXISTS (SELECT FROM reconciliations WHERE delivery_id = d.id) THEN 'reconciled'
  END`;
}

/** An `Exclusion`, or null when `d` may be sent. `isEnqueued` says that `d` is pending because the run made it so. */
export function exclusionOf(rule: ReplayRule, isEnqueued = false): Sql {
  return sql`coalesce(CASE WHEN d.discarded_at IS NOT NULL THEN 'discarded' END, ${whyNeedless(rule, isEnqueued)}, CASE
    WHEN endpoint.deleted_at IS NOT NULL THEN 'endpoint_deleted'
    WHEN endpoint.replay_policy = 'manual' THEN 'endpoint_irreversible'
    WHEN endpoint.replay_policy <> ALL(${POLICIES_ALLOWING[rule.kind]}::replay_policy[]) THEN 'not_rebuild_safe'
    WHEN NOT EXISTS (SELECT FROM payloads WHERE event_id = d.event_id ${FENCE}) THEN 'payload_purged'
  END)`;
}

/** For one delivery: why each kind would leave it out. */
export async function exclusionsOf(db: Queries, id: string): Promise<Record<ReplayKind, Exclusion | null>> {
  const of = (kind: ReplayKind): Sql => exclusionOf({ kind, only_left: false, incident: null });
  const [row] = await db.$queryRaw<Record<ReplayKind, Exclusion | null>[]>`
    SELECT ${of('recover')} AS recover, ${of('redrive')} AS redrive, ${of('rebuild')} AS rebuild
    FROM deliveries d ${JOIN_ENDPOINT} WHERE d.id = ${id}::uuid`;
  return found(row, 'delivery');
}

/** What the ledger needs to know of a run to move its items. */
export interface RunRules extends ReplayRule, Pick<Selection, 'stale'> {
  run_id: string;
  selection_id: string;
}

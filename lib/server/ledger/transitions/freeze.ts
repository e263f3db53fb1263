import type { DeliveryStatus } from '@/lib/domain/delivery/delivery';
import type { Exclusion, RecoveryKind } from '@/lib/domain/recovery/recovery';
import { OF_EVENT, shown } from '@/lib/server/access/payloads/masked-fields';
import {
  exclusionOf,
  JOIN_ENDPOINT,
  OPEN_DEAD_LETTER,
  PRESENT_TRANSFORM,
  repairOf,
  type ReplayRule,
} from '@/lib/server/ledger/eligibility/eligibility';
import { HEAD_RANK, keptRanks } from '@/lib/server/ledger/eligibility/staleness';
import { type Routing, routingExclusion, unsentTo } from '@/lib/server/ledger/eligibility/unsent';
import { LINE, NO_RANK, OWN_RANK, placeOf } from '@/lib/server/ledger/queue/lines';
import { PRESENT_KEY } from '@/lib/server/ledger/reading/entity-keys';
import { FENCE, type Queries, type Sql, sql } from '@/lib/server/platform/database/database';

export interface Freeze {
  selectionId: string;
  rule: ReplayRule;
  /** A condition on deliveries `d`, or for a backfill on events `e`. */
  matching: Sql;
  routing?: Routing;
  maxCount: number;
  /** Items received before this are older than a consumer usually remembers. */
  oldBefore: Date;
}

/** So many of the matching deliveries share these facts. */
export interface MatchGroup {
  exclusion: Exclusion | null;
  endpoint_id: string;
  /** Null for a backfill. */
  status: DeliveryStatus | null;
  type: string;
  failure_class: string;
  /** Of the bytes that would go. They are frozen at the first attempt, and only a rebuild makes them anew. */
  transform_version: number;
  repair: 'reconciled' | 'already_rebuilt' | null;
  count: number;
  sequenced: number;
  stale: number;
  old: number;
  unsigned: number;
}

/** Of several deliveries of one event to one endpoint, only the newest counts. A recover or a backfill never has two. */
function onePerLineage(kind: RecoveryKind): Sql {
  if (kind === 'recover' || kind === 'backfill') return sql`exclusion`;
  const next = sql`lead(id) OVER (PARTITION BY exclusion ORDER BY id)`;
  return sql`CASE WHEN ${next} <= last_in_lineage(id) THEN 'superseded' ELSE exclusion END`;
}

function failureClassOf(kind: RecoveryKind): Sql {
  if (kind === 'backfill') return sql`NULL`;
  if (kind === 'redrive') return sql`(SELECT failure_class FROM ${OPEN_DEAD_LETTER})`;
  return sql`coalesce(d.error_class::text, CASE WHEN d.last_error IS NOT NULL THEN 'http_' || d.last_status_code END, d.dropped_reason::text)`;
}

/**
 * Writes a selection's items, unless there are more than `maxCount`, and describes everything that matched.
 * It is one statement, so the items and their description come from one snapshot.
 *
 * Items run oldest first, but none before those earlier in its entity's sequence: `turn` is the latest arrival among
 * an item and its predecessors. Only the first of each entity starts as `selected`; the others are `blocked`,
 * and the trigger `follow_items` makes each `selected` when the one before it is final, whichever transition ends it.
 * At an ordered endpoint the chains are its lines, in their order, so that no item waits for one that waits for it.
 *
 * Only what is behind its entity's head is joined to `kept`, as the join sorts it. Every row of `kept` has its match, so
 * the full join gives what a left one would. It cannot be run as a nested loop, which the planner chooses when its
 * statistics are older than the deliveries, and which then takes hours.
 */
export async function freezeItems(
  tx: Queries,
  { selectionId, rule, matching, routing, maxCount, oldBefore }: Freeze,
): Promise<MatchGroup[]> {
  const { kind } = rule;
  await tx.$executeRaw`SET LOCAL work_mem = '192MB'`;
  // A lookup for each item is as quick as hashing whole tables, and does not slow as they grow.
  await tx.$executeRaw`SET LOCAL enable_seqscan = off`;
  const rows = routing
    ? unsentTo(routing.endpoint.id)
    : sql`deliveries d ${JOIN_ENDPOINT} CROSS JOIN LATERAL (SELECT * FROM events WHERE id = d.event_id ${FENCE}) e`;
  const exclusion = routing
    ? routingExclusion(routing, exclusionOf({ ...rule, endpoint_id: routing.endpoint.id }))
    : exclusionOf(rule);
  return tx.$queryRaw`
    WITH matched AS MATERIALIZED (
      SELECT id, endpoint_id, origin_id, status, type, failure_class, entity_key, sequence_rank, head_rank, old, unsigned,
             transform_version, repair, line, rank, position, ${onePerLineage(kind)} AS exclusion
      FROM (
        SELECT d.id, d.endpoint_id, coalesce(d.source_id, d.endpoint_id) AS origin_id, d.status, ${shown('type', sql`d.type`, OF_EVENT)} AS type,
               coalesce(${failureClassOf(kind)}, 'none') AS failure_class,
               CASE WHEN e.sequence_rank IS NOT NULL THEN ${PRESENT_KEY} END AS entity_key, e.sequence_rank,
               ${HEAD_RANK} AS head_rank, e.received_at < ${oldBefore} AND d.status IS NOT NULL AS old, ${exclusion} AS exclusion,
               coalesce(${kind === 'rebuild' ? sql`NULL` : sql`d.transform_version`}, ${PRESENT_TRANSFORM}) AS transform_version,
               ${repairOf(rule)} AS repair, ${LINE} AS line, ${OWN_RANK} AS rank, e.seq AS position,
               e.signature_result = 'unsigned' AS unsigned
        FROM ${rows}
        WHERE ${matching}
        ${FENCE}
      ) described
    ), eligible AS NOT MATERIALIZED (
      SELECT id, endpoint_id, origin_id, entity_key, sequence_rank, line, rank, position FROM matched WHERE exclusion IS NULL
    ), lined AS (
      SELECT id, item.endpoint_id, item.line, coalesce(own.position, item.position) AS position,
             coalesce(own.rank, item.rank, max(item.rank) OVER (PARTITION BY item.line ORDER BY item.position), ${NO_RANK}) AS rank
      FROM eligible item LEFT JOIN LATERAL (${placeOf(sql`item.id`)}) own ON true WHERE item.line IS NOT NULL
    ), chained AS (
      SELECT id, endpoint_id, id AS turn, 1 AS place, NULL::uuid AS next_id FROM eligible WHERE entity_key IS NULL AND line IS NULL
      UNION ALL
      (SELECT id, endpoint_id, (max(id::text COLLATE "C") OVER line)::uuid, row_number() OVER line, lead(id) OVER line
       FROM lined WINDOW line AS (PARTITION BY line ORDER BY rank, position, id ROWS UNBOUNDED PRECEDING))
      UNION ALL
      SELECT id, endpoint_id, (max(id::text COLLATE "C") OVER entity)::uuid, row_number() OVER entity, lead(id) OVER entity
      FROM eligible WHERE entity_key IS NOT NULL AND line IS NULL
      WINDOW entity AS (PARTITION BY entity_key, endpoint_id, origin_id ORDER BY sequence_rank, id ROWS UNBOUNDED PRECEDING)
    ), frozen AS (
      INSERT INTO selection_items (selection_id, position, delivery_id, endpoint_id, next_delivery_id, state)
      SELECT ${selectionId}::uuid, row_number() OVER (ORDER BY turn, place), id, endpoint_id, next_id,
             CASE WHEN place = 1 THEN 'selected'::item_state ELSE 'blocked' END
      FROM chained WHERE (SELECT count(*) FROM eligible) <= ${maxCount}
      RETURNING endpoint_id, state
    ), tallied AS (
      INSERT INTO item_tallies (selection_id, endpoint_id, state, items, folded)
      SELECT ${selectionId}::uuid, endpoint_id, state, count(*), true FROM frozen GROUP BY endpoint_id, state
    ), kept AS MATERIALIZED (
      ${keptRanks(sql`matched`)}
    ), judged AS (
      SELECT *, false AS stale FROM matched WHERE (sequence_rank < head_rank) IS NOT TRUE
      UNION ALL
      SELECT behind.*, sequence_rank < coalesce(kept_rank, head_rank)
      FROM (SELECT * FROM matched WHERE sequence_rank < head_rank) behind FULL JOIN kept USING (entity_key, endpoint_id, origin_id)
    )
    SELECT exclusion, endpoint_id, status, type, failure_class, transform_version, repair,
           count(*)::int, count(entity_key)::int AS sequenced, count(*) FILTER (WHERE stale)::int AS stale,
           count(*) FILTER (WHERE old)::int AS old, count(*) FILTER (WHERE unsigned)::int AS unsigned
    FROM judged GROUP BY 1, 2, 3, 4, 5, 6, 7`;
}

import type { ParsedFilter } from '@/lib/contracts/filter';
import { allOf, type Sql, sql } from '@/lib/server/platform/database/database';

/** When the deliveries that a spell `s` counts were missed. */
export const SPELL_TIMES = sql`tstzrange(s.first_failure_at, greatest(
  s.first_failure_at, coalesce(s.ended_at, s.recovered_at, 'infinity') + interval '1 millisecond'
))`;

/** The spells `s` of the operator's outages that go on, or ended at or after this time. */
export function spellsOfOutagesSince(time: Date): Sql {
  return sql`failure_spells s WHERE s.outage_id IN (SELECT outage_id FROM failure_spells WHERE NOT is_customers AND (ended_at IS NULL OR ended_at >= ${time}))`;
}

type MissFilter = Pick<
  ParsedFilter,
  'endpoint_id' | 'missed_cause' | 'missed_before' | 'except_outages_since'
>;

/** The part of a filter that is about misses, as a condition on a miss `m`. */
export function missCondition(filter: MissFilter): Sql {
  const { endpoint_id, missed_cause, missed_before, except_outages_since } = filter;
  return allOf([
    endpoint_id && sql`m.endpoint_id = ANY(${endpoint_id}::uuid[])`,
    missed_cause && sql`m.cause = ANY(${missed_cause}::text[])`,
    missed_before && sql`m.missed_at < ${missed_before}`,
    except_outages_since &&
      sql`NOT EXISTS (
        SELECT FROM ${spellsOfOutagesSince(except_outages_since)}
          AND s.endpoint_id = m.endpoint_id AND m.fits_outage AND m.missed_at <@ ${SPELL_TIMES}
      )`,
  ]);
}

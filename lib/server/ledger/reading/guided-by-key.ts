import { allOf, FENCE, type Sql, sql } from '@/lib/server/platform/database/database';
import {
  deliveriesOf,
  filterCondition,
  inRangeOf,
  onEventKeys,
  type ScopedFilter,
  sentBy,
} from './filter-sql';

/** Whether it names something else that an index leads to, and that usually has far fewer deliveries. */
function hasNarrowerPart({
  event_id,
  failure_class,
  missed_cause,
  outage_id,
  status,
}: ScopedFilter): boolean {
  return Boolean(
    event_id ?? failure_class ?? missed_cause ?? outage_id ?? (status && !status.includes('delivered')),
  );
}

/**
 * The ids of the newest deliveries of an entity, a search or a run, or null for another filter. It walks the key's index
 * and stops once the page is full. The planner cannot tell a key of a million from one of ten, and would read all of it
 * for each page.
 */
export function guidedByKey(filter: ScopedFilter, limit: number, before?: string): Sql | null {
  if (hasNarrowerPart(filter)) return null;
  const walk = (newestFirst: Sql, rest: ScopedFilter): Sql => sql`
    SELECT found.id FROM (${newestFirst} ${FENCE}) member CROSS JOIN LATERAL (
      SELECT id FROM deliveries d WHERE id = member.id AND ${filterCondition(rest, before)} ${FENCE}
    ) found LIMIT ${limit}`;

  const keys = onEventKeys(filter);
  if (keys.length > 0) {
    const { event_key, entity_key, entity_of, value, search_id, ...rest } = filter;
    const matches = allOf([...keys, inRangeOf(filter, sql`e.id`, before)]);
    return walk(
      deliveriesOf(sql`SELECT e.id FROM events e WHERE ${matches} ORDER BY e.id DESC ${FENCE}`),
      rest,
    );
  }
  const { run_id, ...rest } = filter;
  if (!run_id) return null;
  return walk(
    sql`${sentBy(run_id)} AND ${inRangeOf(filter, sql`sent_delivery_id`, before)} ORDER BY 1 DESC`,
    rest,
  );
}

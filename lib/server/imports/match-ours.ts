import { firstIdAt } from '@/lib/domain/ids';
import { later } from '@/lib/server/platform/clock';
import type { Queries } from '@/lib/server/platform/database';
import type { Comparison, Source } from '@/lib/server/platform/generated/client';

export interface Held {
  event_id: string;
  state: 'arrived' | 'quarantined';
}

/**
 * What we hold of these deliveries, by the provider's id. That is stored whatever the source's own key is, and is
 * indexed by itself only where the two differ. A refused copy that was discarded counts for nothing.
 */
export async function heldOf(
  db: Queries,
  sourceId: string,
  providerIds: readonly string[],
): Promise<Map<string, Held>> {
  const rows = await db.$queryRaw<(Held & { provider_id: string })[]>`
    SELECT provider_id, held.* FROM unnest(${providerIds}::text[]) AS provider_id
    CROSS JOIN LATERAL (
      SELECT e.id AS event_id, CASE WHEN is_let_in THEN 'arrived' ELSE 'quarantined' END AS state
      FROM (
        (SELECT * FROM events WHERE event_key = provider_id OFFSET 0)
        UNION ALL
        (SELECT * FROM events WHERE provider_delivery_id = provider_id AND provider_delivery_id <> event_key OFFSET 0)
      ) e,
      LATERAL (SELECT e.key_scope IS NOT NULL OR e.signature_result IN ('valid', 'fetched')) AS judged(is_let_in)
      WHERE e.source_id = ${sourceId}::uuid AND e.provider_delivery_id = provider_id
        AND (is_let_in OR EXISTS (SELECT FROM quarantine WHERE event_id = e.id AND closed_at IS NULL OFFSET 0))
      ORDER BY is_let_in DESC LIMIT 1
    ) held`;
  return new Map(rows.map(({ provider_id, ...held }) => [provider_id, held]));
}

/** How far the provider's time for a delivery may be from ours. */
const CLOCK_SLACK_MS = 60_000;

/**
 * An erased event has lost its ids, so it looks missing, and importing it would undo the erasure. A finding that
 * fits one by type and time is set aside.
 */
export async function setAsideErased(
  tx: Queries,
  { id, tenant, from }: Comparison,
  source: Source,
): Promise<void> {
  if (!(await tx.erasure.findFirst({ where: { tenant }, select: { id: true } }))) return;
  const slack = `${CLOCK_SLACK_MS} milliseconds`;
  await tx.$executeRaw`
    WITH erased AS MATERIALIZED (
      SELECT id, type, received_at, occurred_at FROM events
      WHERE source_id = ${source.id}::uuid AND id >= ${firstIdAt(later(from, -CLOCK_SLACK_MS))}::uuid AND event_key IS NULL
    )
    UPDATE findings f SET state = 'erased', event_id = e.id, is_due = false FROM erased e
    WHERE f.comparison_id = ${id}::uuid AND f.state IN ('missing', 'quarantined', 'unavailable')
      AND (f.type = e.type OR ${source.type_path !== null})
      AND (e.occurred_at = f.sent_at OR e.received_at BETWEEN f.sent_at - ${slack}::interval AND f.sent_at + ${slack}::interval)`;
}

import type { Context } from '@/lib/server/access/use-case';
import type { Queries } from '@/lib/server/platform/database';

/** The first use of a ticket creates its incident. Recovering under a closed one reopens it, so that its records are kept. */
export async function touchIncident(
  { actor, now }: Context,
  tx: Queries,
  ticket: string,
  tenants: readonly string[],
): Promise<void> {
  await tx.$executeRaw`
    INSERT INTO incidents (ticket, tenants, opened_by, created_at) VALUES (${ticket}, ${tenants}::text[], ${actor.name}, ${now})
    ON CONFLICT (ticket) DO UPDATE
    SET tenants = ARRAY(SELECT DISTINCT unnest(incidents.tenants || excluded.tenants)), closed_at = NULL`;
}

import { toPublicId } from '@/lib/domain/ids';
import type { UseCase } from '@/lib/server/access/use-case';
import { type Queries, sql } from '@/lib/server/platform/database';
import { dropPending } from '@/lib/server/queue/drop-pending';
import { lockEndpoint } from './endpoint-view';

/** A backlog beyond this is left to the endpoint's owner, which sends none of it, so that deleting answers at once. */
const DROPPED_AT_ONCE = 1000;

export async function retireEndpoint(tx: Queries, id: string, now: Date): Promise<void> {
  const where = sql`q.endpoint_id = ${id}::uuid AND q.claim IS NULL`;
  await dropPending(tx, { where, reason: 'endpoint_deleted', limit: DROPPED_AT_ONCE, now });
  await tx.endpoint.update({ where: { id }, data: { deleted_at: now, sealed_headers: null } });
}

export const deleteEndpoint: UseCase<'deleteEndpoint'> = ({ actor, change, now }, { id }) =>
  change(async (tx, record) => {
    const { tenant, name } = await lockEndpoint(tx, actor, id);
    await retireEndpoint(tx, id, now);
    record({ target: toPublicId('ep', id), tenants: [tenant], details: { name } });
    return { id, deleted_at: now };
  });

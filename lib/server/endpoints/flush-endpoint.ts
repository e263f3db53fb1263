import { endpointStatus } from '@/lib/domain/endpoint';
import { toPublicId } from '@/lib/domain/ids';
import { Refusal } from '@/lib/domain/refusal';
import type { UseCase } from '@/lib/server/access/use-case';
import { sendSignal } from '@/lib/server/platform/signals';
import { findEndpoint, viewEndpoint } from './endpoint-view';

/** The rate is written into the queue as due times, so it holds across workers and restarts. */
export const flushEndpoint: UseCase<'flushEndpoint'> = async (context, { id, rate_per_second, ...why }) => {
  const flushed = await context.change(async (tx, record) => {
    const endpoint = await findEndpoint(tx, context.actor, id);
    const status = endpointStatus(endpoint);
    if (status !== 'active')
      throw new Refusal(
        'endpoint_not_active',
        `The endpoint is ${status}. Make it active before you flush it.`,
      );
    const count = await tx.$executeRaw`
      UPDATE queue q SET due_at = least(q.due_at, clock.start + make_interval(secs => (waiting.place - 1) / ${rate_per_second}::float8))
      FROM (
        SELECT delivery_id, row_number() OVER (ORDER BY delivery_id) AS place FROM queue
        WHERE endpoint_id = ${id}::uuid AND claim IS NULL AND due_at > ${context.now}
      ) waiting, (SELECT ${context.clock.now()}::timestamptz AS start) clock
      WHERE q.delivery_id = waiting.delivery_id AND q.claim IS NULL`;
    await sendSignal(tx, { kind: 'due' });
    const details = { name: endpoint.name, rate_per_second, flushed: count };
    record({ ...why, target: toPublicId('ep', id), tenants: [endpoint.tenant], details });
    return count;
  });
  return { ...(await viewEndpoint(context, id)), flushed };
};

import { firstIdAt, toPublicId } from '@/lib/domain/ids';
import { incidentFor } from '@/lib/server/access/actor';
import { tenantsOf } from '@/lib/server/access/tenancy';
import type { Context, UseCase } from '@/lib/server/access/use-case';
import type { Queries } from '@/lib/server/platform/database';
import { touchIncident } from '@/lib/server/recovery/touch-incident';
import { findSource } from '@/lib/server/sources/source-view';
import { reinspect, type Reinspected } from './inspect-refused';
import { letIn } from './let-in';
import { newQuarantineEntry } from './quarantine-items';

const PAGE = 500;

/** Authentic after all, but too old when it came: that is an approver's to release. */
async function holdAsExpired(
  { now }: Context,
  tx: Queries,
  { entry, event, inspection }: Reinspected,
  source_id: string,
): Promise<void> {
  const { tenant, event_id, event_key, size, owner } = entry;
  const cause = inspection.verdict.result === 'valid' ? '' : inspection.verdict.cause;
  await tx.event.update({ where: { id: event_id }, data: { signature_result: 'expired' } });
  await tx.quarantineEntry.create({
    data: {
      ...newQuarantineEntry('expired_signature', owner, now),
      detail: cause,
      tenant,
      event_id,
      source_id,
      event_key,
      size,
    },
  });
  await tx.sourceRefusals.upsert({
    where: { source_id_kind: { source_id, kind: 'expired' } },
    create: {
      source_id,
      kind: 'expired',
      stored: 1,
      stored_bytes: size,
      last_at: event.received_at,
      last_cause: cause,
    },
    update: { stored: { increment: 1 }, stored_bytes: { increment: size } },
  });
}

/** Each page commits by itself, with its own audit entry, so a large quarantine holds no long transaction. */
export const reverifySource: UseCase<'reverifySource'> = async (
  context,
  { id: source_id, reason, ...input },
) => {
  const { db, actor, catalog, now } = context;
  const { tenant } = await findSource(db, actor, source_id);
  const incident = incidentFor(actor, input.incident);
  await catalog.refresh();
  const totals = { checked: 0, verified: 0 };
  for (let after: string | undefined, more = true; more;) {
    const page = await context.change(async (tx, record) => {
      await touchIncident(context, tx, incident, [tenant]);
      // A source that was moved to another tenant leaves its entries with the first.
      const where = {
        ...tenantsOf(actor),
        source_id,
        closed_at: null,
        id: { gt: after, lt: firstIdAt(now) },
      };
      const listed = await tx.quarantineEntry.findMany({
        where,
        orderBy: { id: 'asc' },
        take: PAGE,
        select: { id: true },
      });
      const ids = listed.map(({ id }) => id);
      await tx.$executeRaw`SELECT FROM quarantine WHERE id = ANY(${ids}::uuid[]) ORDER BY id FOR UPDATE`;
      const entries = await tx.quarantineEntry.findMany({
        where: { id: { in: ids }, closed_at: null },
        orderBy: { id: 'asc' },
      });
      const counts = { checked: 0, verified: 0 };
      for await (const chunk of reinspect(context, tx, entries)) {
        const valid = chunk.filter(({ inspection }) => inspection.verdict.result === 'valid');
        const late = chunk.filter(
          ({ inspection, entry }) =>
            inspection.verdict.result === 'expired' && entry.reason === 'invalid_signature',
        );
        await tx.quarantineEntry.updateMany({
          where: { id: { in: [...valid, ...late].map(({ entry }) => entry.id) } },
          data: { closed_at: now, decision: 'reverified', decided_by: actor.name, decision_reason: reason },
        });
        await letIn(context, tx, valid, 'reverified');
        for (const item of late) await holdAsExpired(context, tx, item, source_id);
        counts.checked += chunk.length;
        counts.verified += valid.length;
      }
      record({ target: toPublicId('src', source_id), tenants: [tenant], incident, reason, details: counts });
      return { ...counts, last: ids.at(-1), full: ids.length === PAGE };
    });
    totals.checked += page.checked;
    totals.verified += page.verified;
    [after, more] = [page.last, page.full];
  }
  return totals;
};

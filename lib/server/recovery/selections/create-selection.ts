import { z } from 'zod';
import { deliveryFilter } from '@/lib/contracts/filter';
import { newId, toPublicId } from '@/lib/domain/ids';
import { SELECTION_LIFETIME_MS } from '@/lib/domain/recovery/recovery';
import { Refusal } from '@/lib/domain/refusal';
import { visibleTo } from '@/lib/server/access/actors/visible-to';
import { incidentFor } from '@/lib/server/access/incident-for';
import { invalidField } from '@/lib/server/access/parse-input';
import type { Context, InputOf, RecordEntry, UseCase } from '@/lib/server/access/use-case';
import { FEW, storableFilter } from '@/lib/server/ledger/reading/filter-sql';
import { inLineage } from '@/lib/server/ledger/reading/lineage';
import { freezeItems } from '@/lib/server/ledger/transitions/freeze';
import type { Services } from '@/lib/server/pipeline/services';
import { nullableJson, type Queries, sql } from '@/lib/server/platform/database/database';
import { later } from '@/lib/util/time';
import { backfillTarget } from './backfill-target';
import { findingsOf, RECEIPT_DAYS, sumBy } from './findings';
import { measureTransformEffect } from './rebuild-preview';
import { digestOfItems } from './selection-digest';
import { replayTarget, requireSearchEnded, type Target } from './selection-target';
import { findSelection, selectionView } from './selection-view';
import { touchIncident } from './touch-incident';

async function countQuarantined(tx: Queries, selectionId: string): Promise<number> {
  const [row] = await tx.$queryRaw<{ count: number }[]>`
    SELECT count(*)::int FROM quarantine q
    WHERE q.closed_at IS NULL AND q.run_id IS NOT NULL
      AND (SELECT true FROM selection_items WHERE ${inLineage(sql`delivery_id`, sql`q.delivery_id`)} AND selection_id = ${selectionId}::uuid)`;
  return row?.count ?? 0;
}

/** The dry run: it freezes, counts and digests a set of deliveries, and sends nothing. Gives the selection's id. */
export async function makeSelection(
  context: Context,
  tx: Queries,
  record: RecordEntry,
  input: InputOf<'createSelection'>,
  target: Target,
): Promise<string> {
  const { actor, now } = context;
  const { kind, reason, only_left = false, stale = kind === 'rebuild' ? 'send' : 'quarantine' } = input;
  if (only_left && kind !== 'rebuild')
    throw invalidField('only_left', 'is for a rebuild. The other kinds take only what is left anyway.');
  const incident = incidentFor(actor, input.incident);

  const id = newId(now);
  const groups = await freezeItems(tx, {
    ...target,
    selectionId: id,
    rule: { kind, only_left, incident },
    oldBefore: later(now, -RECEIPT_DAYS * 86_400_000),
  });
  const selected = groups.filter(({ exclusion }) => !exclusion);
  const count = selected.reduce((sum, group) => sum + group.count, 0);
  if (count > target.maxCount) {
    const message = `${count} ${kind === 'backfill' ? 'events' : 'deliveries'} match, which is more than the max_count of ${target.maxCount}. Narrow the filter or raise it.`;
    throw new Refusal('selection_too_large', message, { count, max_count: target.maxCount });
  }

  // Until autovacuum came round, the planner would take it for empty, and read all of it for each page of its deliveries.
  if (count >= FEW) await tx.$executeRaw`ANALYZE (SKIP_LOCKED) selection_items (selection_id)`;

  const counts = sumBy(selected, ({ endpoint_id }) => endpoint_id);
  const rows = await visibleTo(actor, tx).endpoint.findMany({
    where: { id: { in: [...counts.keys()] } },
    include: { health: true },
  });
  const endpoints = rows.map((endpoint) => ({ ...endpoint, count: counts.get(endpoint.id) ?? 0 }));
  const tenants =
    count > 0 ? [...new Set(endpoints.map(({ tenant }) => tenant))] : [...(actor.tenants ?? [])];
  const unknownIds = await target.unknownIds(
    tx,
    groups.reduce((sum, group) => sum + group.count, 0),
  );
  const findings = findingsOf({
    kind,
    groups,
    endpoints,
    unknownIds,
    stale,
    quarantined: await countQuarantined(tx, id),
    undecided: target.undecided ?? 0,
  });
  const digest = await digestOfItems(tx, id);
  // Beside a list of events, the filter alone would match far more to whoever selects with it again.
  const given = input.event_ids ? { ...input.filter, selection_id: id } : input.filter;
  const filter = given ? z.encode(deliveryFilter, storableFilter(context.keyring, given)) : null;
  const isOrdered = count > 0 && selected.every((group) => group.sequenced === group.count);

  await touchIncident(context, tx, incident, tenants);
  await tx.selection.create({
    data: {
      ...{ id, incident, kind, reason, stale, only_left, count, digest, findings, tenants },
      filter: nullableJson(filter),
      max_count: input.max_count,
      ordering: isOrdered ? 'sequence' : 'unordered',
      requested_by: actor.name,
      created_at: now,
      expires_at: later(now, SELECTION_LIFETIME_MS),
      endpoints: {
        createMany: {
          data: endpoints.map((e) => ({
            endpoint_id: e.id,
            url_id: e.url_id,
            transform_version: e.transform_version,
            count: e.count,
          })),
        },
      },
    },
  });
  record({
    action: 'selection.created',
    target: toPublicId('sel', id),
    tenants,
    incident,
    reason,
    details: { kind, count, digest },
  });
  return id;
}

export const createSelection: UseCase<'createSelection', Services> = async (context, input) => {
  const { kind } = input;
  // Before a backfill's payloads are read, and not only after.
  incidentFor(context.actor, input.incident);
  await requireSearchEnded(context, input.filter?.search_id);
  const target =
    kind === 'backfill' ? await backfillTarget(context, input) : replayTarget(context, kind, input);
  const id = await context.change((tx, record) => makeSelection(context, tx, record, input, target));
  if (input.kind === 'rebuild')
    await measureTransformEffect(context, await findSelection(context.db, context.actor, id));
  return selectionView(context, await findSelection(context.db, context.actor, id));
};

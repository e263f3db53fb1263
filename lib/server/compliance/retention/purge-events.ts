import type { PurgeStage } from '@/lib/domain/compliance/retention';
import { eventIdOf } from '@/lib/domain/ids';
import { dropListenersCopies } from '@/lib/server/ledger/transitions/erase';
import type { Keyring } from '@/lib/server/platform/crypto/keyring';
import { type Queries, sql, uuidArray } from '@/lib/server/platform/database/database';
import { later } from '@/lib/util/time';
import { INCIDENTS_OF_EVENT, isEvidence, isUnfinished, keeperName } from './keepers';
import { lockDeliveries, lockEvents } from './lock-events';
import { purgePayloads, purgeRecords } from './remove-history';

/** One class at one stage, under the policy in force. */
export interface PurgeRule {
  retention_class: string;
  stage: PurgeStage;
  /** Events with a lower id are due. */
  dueBefore: string;
  /** An incident that closed after this still keeps its records. */
  evidenceSince: Date;
  now: Date;
}

const RECHECK_MS = 3_600_000;

interface Keeper {
  event_id: string;
  incident: string | null;
  legal_hold: boolean;
}

function keepersOf(tx: Queries, { stage, evidenceSince }: PurgeRule, ids: string[]): Promise<Keeper[]> {
  const evidence = isEvidence(stage, evidenceSince);
  const ticket = sql`coalesce(held_by, CASE WHEN ${evidence} THEN evidence_of END)`;
  return tx.$queryRaw`
    SELECT e.id AS event_id, ${keeperName(ticket, sql`of_tenant`)} AS incident, held_by IS NOT NULL AS legal_hold
    FROM unnest(${uuidArray(ids)}) AS e(id) ${INCIDENTS_OF_EVENT}
    WHERE held_by IS NOT NULL OR ${evidence} OR ${isUnfinished(stage)}`;
}

/** Their incidents keep them no longer, so from now on their counts may be short. */
async function markLapsedOutages(tx: Queries, { dueBefore, evidenceSince }: PurgeRule): Promise<void> {
  await tx.$executeRaw`
    UPDATE incident_outages SET may_lack_records = true FROM incidents
    WHERE ticket = incident AND incidents.tenant = incident_outages.tenant AND closed_at <= ${evidenceSince} AND NOT legal_hold
      AND NOT may_lack_records AND first_id_at(received_from) < ${dueBefore}::uuid`;
}

/** Purges those of these due events that nothing keeps, and notes the others for later. Gives how many went. */
export async function purgeEvents(
  keyring: Keyring,
  tx: Queries,
  rule: PurgeRule,
  due: string[],
): Promise<number> {
  const { retention_class, stage, now } = rule;
  const { ids, unsealed } = await lockEvents(tx, due);
  await dropListenersCopies(tx, ids, now);
  const deliveries = await lockDeliveries(tx, ids);
  const kept = new Map<string, Keeper>(
    [...unsealed, ...deliveries.busy].map((id) => [id, { event_id: id, incident: null, legal_hold: false }]),
  );
  for (const keeper of await keepersOf(tx, rule, ids)) kept.set(keeper.event_id, keeper);

  await tx.$executeRaw`DELETE FROM kept_events WHERE event_id = ANY(${uuidArray(due)}) AND stage = ${stage}::purge_stage`;
  await tx.keptEvent.createMany({
    data: [...kept.values()].map((keeper) => ({
      ...{ ...keeper, retention_class, stage },
      recheck_at: keeper.incident === null ? later(now, RECHECK_MS) : null,
    })),
  });
  const eventIds = ids.filter((id) => !kept.has(id));
  if (eventIds.length === 0) return 0;
  if (stage === 'records') await markLapsedOutages(tx, rule);
  const deliveryIds = deliveries.ids.filter((id) => !kept.has(eventIdOf(id)));
  return (stage === 'payloads' ? purgePayloads : purgeRecords)(keyring, tx, { eventIds, deliveryIds, now });
}

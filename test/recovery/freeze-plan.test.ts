import { expect, test } from 'vitest';
import { seedHistory } from '@/bench/seed';
import { newId, toPublicId } from '@/lib/domain/ids';
import { SYSTEM } from '@/lib/server/access/actors/actor';
import { type Freeze, freezeItems } from '@/lib/server/ledger/transitions/freeze';
import { type Queries, sql, transaction } from '@/lib/server/platform/database/database';
import { targetOfIds } from '@/lib/server/recovery/selections/selection-target';
import { withOutcome } from '@/test/support/consumer';
import { queryOnce } from '@/test/support/database';
import { rowsRead, stepsOf } from '@/test/support/plans';
import { startTestReprise } from '@/test/support/reprise';
import { publish, untilCounts, withEndpoint } from '@/test/support/scenarios';

async function stepsOfRebuild(tx: Queries, matching: Freeze['matching']) {
  const explaining = {
    $executeRaw: tx.$executeRaw.bind(tx),
    $queryRaw: (...statement: Parameters<typeof sql>) =>
      tx.$queryRaw`EXPLAIN (ANALYZE, FORMAT JSON) ${sql(...statement)}`,
  };
  return stepsOf(
    await freezeItems(explaining as unknown as Queries, {
      selectionId: newId(new Date()),
      rule: { kind: 'rebuild', only_left: false, incident: null },
      matching,
      maxCount: 0,
      oldBefore: new Date(0),
    }),
  );
}

test('a dry run reads its entities and the open dead letters once, even when the planner wants nested loops', async () => {
  const { reprise, api } = await withEndpoint({ replay_policy: 'rebuild_safe' }, ({ json }) =>
    json().n === 0 ? withOutcome('rejected', 'schema') : 200,
  );
  await publish(api, 100, (n) => ({ entity_key: `order:${n % 50}`, sequence: String(n) }));
  await untilCounts(api, { delivered: 100 });

  const steps = await transaction(reprise.db, async (tx) => {
    for (const method of ['hashjoin', 'mergejoin', 'hashagg', 'material', 'seqscan', 'sort'])
      await tx.$executeRawUnsafe(`SET LOCAL enable_${method} = off`);
    return stepsOfRebuild(tx, sql`true`);
  });

  const reads = steps.filter((step) => step['CTE Name'] === 'kept');
  expect(reads.map((step) => step['Actual Rows'] * step['Actual Loops'])).toEqual([50]);
  const scans = steps.filter((step) => step['Relation Name'] === 'dead_letters' && !step['Index Cond']);
  expect(scans.map((step) => step['Actual Loops'])).toEqual([1]);
});

test('a dry run reads each delivery once, even when the statistics know of only one endpoint', async () => {
  const reprise = await startTestReprise({ worker: false });
  const addEndpoint = (name: string) => reprise.owner.createEndpoint({ name, transport: 'pull' });
  const url = reprise.env.DATABASE_URL;
  await queryOnce(url, 'ALTER TABLE endpoints SET (autovacuum_enabled = false)');
  await seedHistory(url, {
    count: 12_000,
    endpointIds: [(await addEndpoint('billing')).id],
    from: new Date(Date.now() - 3_600_000),
    to: new Date(),
    statuses: ['failed'],
  });
  for (const name of ['crm', 'mail', 'search']) await addEndpoint(name);
  const rows = await reprise.db.$queryRaw<{ id: string }[]>`SELECT id FROM deliveries`;
  const ids = rows.map(({ id }) => toPublicId('dlv', id));

  const steps = await transaction(reprise.db, (tx) =>
    stepsOfRebuild(tx, targetOfIds(SYSTEM, 'dlv', ids).matching),
  );

  const reads = steps.filter((step) => step['Relation Name'] === 'deliveries');
  expect(Math.max(...reads.map(rowsRead))).toBe(ids.length);
});

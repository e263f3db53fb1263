import { expect, test } from 'vitest';
import { newId } from '@/lib/domain/ids';
import { freezeItems } from '@/lib/server/ledger/transitions/freeze';
import { type Queries, sql, transaction } from '@/lib/server/platform/database/database';
import { withOutcome } from '@/test/support/consumer';
import { stepsOf } from '@/test/support/plans';
import { publish, untilCounts, withEndpoint } from '@/test/support/scenarios';

test('a dry run reads its entities and the open dead letters once, even when the planner wants nested loops', async () => {
  const { reprise, api } = await withEndpoint({ replay_policy: 'rebuild_safe' }, ({ json }) =>
    json().n === 0 ? withOutcome('rejected', 'schema') : 200,
  );
  await publish(api, 100, (n) => ({ entity_key: `order:${n % 50}`, sequence: String(n) }));
  await untilCounts(api, { delivered: 100 });

  const explained = await transaction(reprise.db, async (tx): Promise<unknown> => {
    for (const method of ['hashjoin', 'mergejoin', 'hashagg', 'material', 'seqscan', 'sort'])
      await tx.$executeRawUnsafe(`SET LOCAL enable_${method} = off`);
    const explaining = {
      $executeRaw: tx.$executeRaw.bind(tx),
      $queryRaw: (...statement: Parameters<typeof sql>) =>
        tx.$queryRaw`EXPLAIN (ANALYZE, FORMAT JSON) ${sql(...statement)}`,
    };
    return freezeItems(explaining as unknown as Queries, {
      selectionId: newId(new Date()),
      rule: { kind: 'rebuild', only_left: false, incident: null },
      matching: sql`true`,
      maxCount: 0,
      oldBefore: new Date(0),
    });
  });

  const reads = stepsOf(explained).filter((step) => step['CTE Name'] === 'kept');
  expect(reads.map((step) => step['Actual Rows'] * step['Actual Loops'])).toEqual([50]);
  const scans = stepsOf(explained).filter(
    (step) => step['Relation Name'] === 'dead_letters' && !step['Index Cond'],
  );
  expect(scans.map((step) => step['Actual Loops'])).toEqual([1]);
});

import { setTimeout as sleep } from 'node:timers/promises';
import { parse } from 'csv-parse/sync';
import { expect, test } from 'vitest';
import { type Consumer, withOutcome } from '@/test/support/consumer';
import {
  afterOutage,
  allDeliveries,
  approvedSelection,
  execute,
  publish,
  refusalOf,
  untilCounts,
  untilRun,
  WHY,
  withEndpoint,
} from '@/test/support/scenarios';

const outageOf = (events: [entity: string, sequence: string][]) =>
  afterOutage(events.length, {}, (n) => ({ entity_key: events[n]![0], sequence: events[n]![1] }));

const sequencesOf = ({ received }: Consumer, entity: string) =>
  received
    .filter(({ headers }) => headers['reprise-entity-key'] === entity)
    .map(({ headers }) => headers['reprise-sequence']);

test("an entity's items go one at a time, numbers as numbers and times as times", async () => {
  const numbers = ['9', '10', '9007199254740992', '9007199254740993'];
  const times = [
    '2027-01-02T10:00:00+02:00',
    '2027-01-02T09:00:00.000001Z',
    '2027-01-02T09:00:00.000002Z',
    '2027-01-02T05:00:00-05:00',
  ];
  const { reprise, api, consumer } = await outageOf(
    [3, 1, 0, 2].flatMap((n): [string, string][] => [
      ['counter', numbers[n]!],
      ['timed', times[n]!],
    ]),
  );
  const busy = new Set<string>();
  consumer.reply = async ({ headers }) => {
    const entity = headers['reprise-entity-key']!;
    if (busy.has(entity)) return 409;
    busy.add(entity);
    await sleep(10);
    busy.delete(entity);
    return 200;
  };
  const selection = await approvedSelection(reprise);
  expect(selection.ordering).toBe('sequence');
  const { items } = await api.listSelectionItems({ id: selection.id });
  expect(items.filter(({ entity_key }) => entity_key === 'counter').map(({ sequence }) => sequence)).toEqual(
    numbers,
  );

  expect((await untilRun(api, await execute(api, selection), 'completed')).counts.accepted).toBe(8);
  expect([sequencesOf(consumer, 'counter'), sequencesOf(consumer, 'timed')]).toEqual([numbers, times]);
});

test('the items behind one that fails are quarantined, and other entities go on', async () => {
  const { reprise, api, consumer } = await outageOf([
    ['b', '1'],
    ['a', '1'],
    ['a', '2'],
    ['a', '3'],
    ['a', '4'],
    ['b', '2'],
  ]);
  consumer.reply = (request) => (request.json().n === 2 ? 500 : 200);
  const run = await untilRun(
    api,
    await execute(api, await approvedSelection(reprise), { canary: 1 }),
    'completed',
  );
  expect(run.counts).toMatchObject({ accepted: 3, exhausted: 1, quarantined: 2 });
  expect([sequencesOf(consumer, 'a'), sequencesOf(consumer, 'b')]).toEqual([
    ['1', '2'],
    ['1', '2'],
  ]);

  consumer.reply = 200;
  const again = await approvedSelection(reprise);
  expect(again.warnings).toContainEqual(expect.objectContaining({ code: 'quarantined', count: 2 }));
  await untilRun(api, await execute(api, again), 'completed');
  expect(sequencesOf(consumer, 'a')).toEqual(['1', '2', '2', '3', '4']);
  expect((await api.listQuarantine({})).items).toMatchObject(
    Array(2).fill({ reason: 'behind_failure', decision: 'replayed' }),
  );
});

test('an item older than one already delivered is quarantined, unless the selection says to send it', async () => {
  const { reprise, api, consumer } = await outageOf([
    ['a', '1'],
    ['a', '3'],
  ]);
  await publish(api, 1, () => ({ entity_key: 'a', sequence: '2' }));
  await untilCounts(api, { delivered: 1 });
  expect(await refusalOf(api.retryDelivery({ id: (await allDeliveries(api))[0]!.id, ...WHY }))).toBe(
    'not_replayable',
  );

  const selection = await approvedSelection(reprise);
  expect(selection.warnings).toMatchObject([{ code: 'superseded', count: 1 }]);
  expect((await untilRun(api, await execute(api, selection), 'completed')).counts).toMatchObject({
    accepted: 1,
    quarantined: 1,
  });
  await untilRun(api, await execute(api, await approvedSelection(reprise, { stale: 'send' })), 'completed');
  expect(sequencesOf(consumer, 'a')).toEqual(['2', '3', '1']);
});

test('a newer delivery supersedes nothing while it is an open dead letter', async () => {
  const { reprise, api, consumer } = await withEndpoint();
  const events = [
    ['rejected', '2', 'rejected'],
    ['rejected', '1', 'rejected'],
    ['late', '1', 'rejected'],
    ['late', '2', 'rejected later'],
    ['overtaken', '1', 'rejected'],
    ['overtaken', '2', 'applied'],
    ['overtaken', '3', 'rejected'],
    ['by hand', '1', 'rejected'],
    ['by hand', '2', 'rejected'],
  ] as const;
  consumer.reply = (request) => {
    const result = events[request.json().n]![2];
    return result === 'rejected later' ? 200 : withOutcome(result);
  };
  await publish(api, events.length, (n) => ({ entity_key: events[n]![0], sequence: events[n]![1] }));
  await untilCounts(api, { delivered: events.length });
  const ids = (await allDeliveries(api)).map(({ id }) => id);
  await api.reportOutcome({ id: ids[3]!, result: 'rejected' });
  await api.reconcileDelivery({ id: ids[8]!, note: 'Entered by hand' });

  consumer.reply = withOutcome('applied');
  consumer.received.length = 0;
  const selection = await approvedSelection(reprise, { kind: 'redrive' });
  expect(selection).toMatchObject({ count: 7, warnings: [{ code: 'superseded', count: 2 }] });
  const run = await untilRun(api, await execute(api, selection), 'completed');
  expect(run.counts).toMatchObject({ applied: 5, quarantined: 2 });
  expect(['rejected', 'late', 'overtaken'].map((entity) => sequencesOf(consumer, entity))).toEqual([
    ['1', '2'],
    ['1', '2'],
    ['3'],
  ]);
});

test('a newer delivery still supersedes a dead letter after its own record is purged', async () => {
  const { reprise, api, consumer } = await withEndpoint();
  consumer.reply = (request) => withOutcome(request.json().n === 0 ? 'rejected' : 'applied');
  await publish(api, 2, (n) => ({ entity_key: 'a', sequence: String(n) }));
  await untilCounts(api, { delivered: 2 });
  await api.updatePolicy({ retention_classes: { standard: { payload_days: 1, record_days: 1 } } });
  reprise.clock.advance(2 * 86_400_000);
  await reprise.jobs.run('purge-history');
  expect(await allDeliveries(api)).toHaveLength(1);

  const selection = await approvedSelection(reprise, { kind: 'redrive' });
  expect(selection.warnings).toMatchObject([{ code: 'superseded', count: 1 }]);
  expect((await untilRun(api, await execute(api, selection), 'completed')).counts.quarantined).toBe(1);
});

test("two runs over the same items keep an entity's order, and send each once", async () => {
  const { reprise, api, consumer } = await outageOf(Array.from({ length: 12 }, (_, n) => ['a', String(n)]));
  consumer.reply = () => sleep(10, 200);
  const selections = [await approvedSelection(reprise), await approvedSelection(reprise)];
  const runs = await Promise.all(
    selections.map(async (selection) => untilRun(api, await execute(api, selection), 'completed')),
  );
  expect(sequencesOf(consumer, 'a')).toEqual(Array.from({ length: 12 }, (_, n) => String(n)));
  expect(runs.map(({ counts }) => counts.accepted + counts.skipped)).toEqual([12, 12]);
});

test('with no sequence a run is unordered, lists the entities that it touched, and records who reconciled them', async () => {
  const { reprise, api } = await outageOf([
    ['a', 'v1'],
    ['b', 'v1'],
    ['a', 'v2'],
  ]);
  const { id, ordering } = await untilRun(
    api,
    await execute(api, await approvedSelection(reprise)),
    'completed',
  );
  expect(ordering).toBe('unordered');
  const first = await api.listRunEntities({ id, limit: 1 });
  const second = await api.listRunEntities({ id, cursor: first.next_cursor! });
  expect([...first.items, ...second.items]).toMatchObject([
    { entity_key: 'a', deliveries: 2 },
    { entity_key: 'b', deliveries: 1 },
  ]);
  const csv = await (await api.exportRunEntities({ id })).text();
  expect(parse(csv, { bom: true, columns: true, cast: true })).toEqual([...first.items, ...second.items]);
  expect(
    (await api.reconcileRun({ id, comment: 'Compared with the provider' })).reconciliation,
  ).toMatchObject({ by: api.email });
});

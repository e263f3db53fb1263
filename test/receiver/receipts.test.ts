import { beforeEach, expect, test } from 'vitest';
import { type Delivery, Rejection } from '@/lib/receiver';
import { newFacts, signed, successor, toRequest, useConsumerDatabase } from './support';

const { consumer, rows } = useConsumerDatabase('CREATE TABLE log (entry text)');
beforeEach(() => rows('TRUNCATE log, reprise_receipts'));

const log = async () => (await rows('SELECT entry FROM log ORDER BY entry')).map(({ entry }) => entry);

async function handle({ db, once, json }: Delivery) {
  await db.query(`INSERT INTO log VALUES ('change')`);
  await once(() => db.query(`INSERT INTO log VALUES ('email')`));
  const { fault } = json() as { fault?: string };
  if (fault === 'reject') throw new Rejection('schema_mismatch');
  if (fault === 'throw') throw new Error('A secret of the consumer.');
  if (fault === 'swallow') await db.query('SELECT 1 / 0').catch(() => undefined);
}

test('concurrent repeats of one event make one change', async () => {
  const { deliver } = consumer({ handle });
  const facts = newFacts();
  const outcomes = await Promise.all(Array.from({ length: 30 }, () => deliver(facts)));
  expect(outcomes.sort()).toEqual(['applied', ...Array<string>(29).fill('duplicate')]);
  expect(await deliver({ ...facts, provenance: 'provider_replay' })).toBe('duplicate');
  expect(await log()).toEqual(['change', 'email']);
});

test.each([
  ['throw', 500],
  ['swallow', 500],
  ['reject', 'rejected schema_mismatch'],
])('a handler that does %s leaves no change and no receipt', async (fault, answer) => {
  const { deliver, errors } = consumer({ handle });
  const facts = newFacts();
  expect(await deliver(facts, JSON.stringify({ fault }))).toBe(answer);
  expect(errors).toHaveLength(answer === 500 ? 1 : 0);
  expect(await log()).toEqual([]);
  expect(await deliver(facts)).toBe('applied');
  expect(await log()).toEqual(['change', 'email']);
});

test("an error's text stays with the consumer", async () => {
  const response = await consumer({ handle }).fetch(toRequest(signed(newFacts(), '{"fault":"throw"}')));
  expect(await response.text()).not.toContain('secret');
});

test('a connection that is lost inside the handler gives a 500, and the retry is applied', async () => {
  const facts = newFacts();
  const unlucky = consumer({
    async handle({ db }) {
      const [{ pid }] = (await db.query('SELECT pg_backend_pid() AS pid')).rows;
      const ended = new Promise((resolve) => db.once('end', resolve));
      await rows('SELECT pg_terminate_backend($1)', [pid]);
      await ended;
    },
  });
  expect(await unlucky.deliver(facts)).toBe(500);
  expect(await consumer().deliver(facts)).toBe('applied');
});

test('a rebuild ignores the receipt for data and keeps it for effects', async () => {
  const { deliver } = consumer({ handle });
  const live = newFacts();
  await deliver(live);
  expect(await deliver(successor(live, 'rebuild'))).toBe('applied');
  expect(await deliver(live)).toBe('duplicate');
  expect(await log()).toEqual(['change', 'change', 'email']);
});

test('concurrent rebuilds of an event that never arrived run its effect once', async () => {
  const { deliver } = consumer({ handle });
  const rebuild = successor(newFacts(), 'rebuild');
  await Promise.all([deliver(rebuild), deliver(rebuild)]);
  expect(await log()).toEqual(['change', 'change', 'email']);
});

test('a rebuild that comes back through a recover or a redrive still repairs, once', async () => {
  const { deliver } = consumer({ handle });
  const live = newFacts();
  const recovered = successor(live, 'provider_replay');
  const redriven = successor(recovered, 'consumer_redrive');
  const outcomes = [];
  for (const facts of [live, recovered, recovered, redriven, redriven, recovered]) {
    outcomes.push(await deliver(facts));
  }
  expect(outcomes).toEqual(['applied', 'applied', 'duplicate', 'applied', 'duplicate', 'duplicate']);
  expect(await log()).toEqual(['change', 'change', 'change', 'email']);
});

test('queued work gives no outcome, not for a retry either, and is queued again by a redrive', async () => {
  const { deliver } = consumer({
    async handle({ db, reportLater }) {
      await db.query(`INSERT INTO log VALUES ('job')`);
      reportLater();
    },
  });
  const facts = newFacts();
  expect([await deliver(facts), await deliver(facts)]).toEqual([202, 202]);
  expect(await log()).toEqual(['job']);
  expect(await deliver(successor(facts, 'consumer_redrive'))).toBe(202);
  expect(await log()).toEqual(['job', 'job']);
});

test('two consumers in one database each handle the event', async () => {
  const facts = newFacts();
  expect(await consumer().deliver(facts)).toBe('applied');
  expect(await consumer({ name: 'analytics' }).deliver(facts)).toBe('applied');
});

test('pruning removes only old receipts of its own, and never those of the last 7 days', async () => {
  await rows(`
    INSERT INTO reprise_receipts (consumer, event_id, delivery_id, handled_at)
    SELECT name, days || '-' || n, '', now() - days * interval '1 day'
    FROM (VALUES ('billing', 91, 10001), ('billing', 89, 2), ('billing', 6, 1), ('other', 91, 1))
      AS ages (name, days, count), generate_series(1, count) n`);
  const { prune } = consumer();
  await expect(prune(6)).rejects.toThrow('at least 7 days');
  await expect(prune(NaN)).rejects.toThrow('at least 7 days');
  expect([await prune(), await prune(7.5)]).toEqual([10_001, 2]);
  expect(await rows('SELECT FROM reprise_receipts')).toHaveLength(2);
});

test('the probe fails until the table exists, which instances may create together', async () => {
  await rows('DROP TABLE reprise_receipts');
  const { deliver, install } = consumer({ handle });
  const probe = newFacts({ type: 'reprise.probe' });
  expect(await deliver(probe)).toBe(500);
  await Promise.all([install(), install(), install(), install()]);
  expect(await deliver(probe)).toBe(200);
  expect(await log()).toEqual([]);
});

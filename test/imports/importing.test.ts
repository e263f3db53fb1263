import { verify } from '@octokit/webhooks-methods';
import Stripe from 'stripe';
import { expect, test } from 'vitest';
import {
  addEndpoint,
  approvedSelection,
  execute,
  GITHUB_SECRET,
  onlyDelivery,
  untilCounts,
  untilRun,
  WHY,
} from '../support/scenarios';
import { githubEvent, LONG_NUMBER, stripeEvent } from './providers';
import { findingsOf, minutesAgo, withHistory } from './support';

test.each(['github', 'stripe'] as const)(
  'a %s import waits for a selection, and then passes the provider’s own check',
  async (scheme) => {
    const { reprise, api, provider, source, compare, importAll } = await withHistory(scheme);
    const secret = 'whsec_of_the_handler';
    const { consumer } = await addEndpoint(reprise, { source_ids: [source.id], scheme, secret });
    const lost = (scheme === 'github' ? githubEvent : stripeEvent)(minutesAgo(30));
    provider.sent = [lost];
    const imported = await importAll(await compare());

    const [finding] = await findingsOf(api, imported);
    expect(await api.getEvent({ id: finding!.event_id! })).toMatchObject({
      signature_result: 'fetched',
      type: lost.type,
      event_key: lost.id,
      entity_key: scheme === 'github' ? `issue:${LONG_NUMBER}` : 'in_1',
      occurred_at: lost.at.toISOString(),
    });
    const stored = await api.getEventRequest({ id: finding!.event_id!, reason: 'A test' });
    expect(Object.keys(stored.headers).join()).not.toContain('signature');
    expect(await onlyDelivery(api)).toMatchObject({ status: 'dropped', dropped_reason: 'imported' });
    expect(consumer.received).toEqual([]);

    const selection = await approvedSelection(reprise, {
      filter: { source_id: [source.id], dropped_reason: ['imported'] },
    });
    await untilRun(api, await execute(api, selection), 'completed');
    const { body, headers } = consumer.received[0]!;
    expect(body.toString()).toBe(lost.body);
    if (scheme === 'stripe') {
      expect(Stripe.webhooks.constructEvent(body, headers['stripe-signature']!, secret).id).toBe(lost.id);
    } else {
      expect(await verify(secret, body.toString(), headers['x-hub-signature-256']!)).toBe(true);
      expect(headers).toMatchObject({
        'x-github-event': 'issues',
        'x-github-delivery': lost.id,
        'x-github-hook-id': '12345678',
      });
    }

    const trail = (await api.listAudit({ incident: WHY.incident })).items
      .map(({ action }) => action)
      .reverse();
    const { timeline } = await api.getIncident({ ticket: WHY.incident });
    for (const actions of [trail, timeline.map(({ action }) => action)]) {
      expect(actions.filter((action) => action.startsWith('comparison.'))).toEqual(
        ['started', 'completed', 'import_started', 'imported'].map((action) => `comparison.${action}`),
      );
    }
  },
);

test('what two comparisons both found is imported once, and the provider’s own retry sends it', async () => {
  const { reprise, api, provider, source, deliver, compare, importAll } = await withHistory('stripe');
  await addEndpoint(reprise, { source_ids: [source.id] });
  provider.sent = [stripeEvent(minutesAgo(30)), stripeEvent(minutesAgo(20))];
  const [first, second] = [await compare(), await compare()];
  await deliver(provider.sent[0]!);
  expect((await importAll(first)).counts).toMatchObject({ arrived: 1, imported: 1 });
  expect((await importAll(second)).counts.missing).toBe(0);
  expect((await compare()).counts.missing).toBe(0);
  await deliver(provider.sent[1]!);
  await untilCounts(api, { delivered: 2, dropped: 0 });
  expect(await reprise.db.event.count()).toBe(2);
});

test('a quarantined event has not arrived, and is imported only when that is asked for', async () => {
  const { api, provider, source, deliver, compare, importAll } = await withHistory('github', {
    source: { secret: 'a wrong secret' },
  });
  provider.sent = [githubEvent(minutesAgo(30)), githubEvent(minutesAgo(20))];
  expect(await deliver(provider.sent[0]!)).toBe(401);
  expect(await deliver(provider.sent[1]!, 'a third secret')).toBe(401);
  expect((await importAll(await compare())).counts).toMatchObject({ quarantined: 2, imported: 0 });

  await api.updateSource({ id: source.id, secret: GITHUB_SECRET });
  await api.reverifySource({ id: source.id, ...WHY });
  const again = await compare();
  expect(await findingsOf(api, again)).toMatchObject([{ id: provider.sent[1]!.id, state: 'quarantined' }]);
  expect((await importAll(again, { include_quarantined: true })).counts).toMatchObject({
    quarantined: 0,
    imported: 1,
  });
});

test('with its own id_path, a source misses only what has a key that it does not hold', async () => {
  const { api, provider, deliver, compare, importAll } = await withHistory('github', {
    source: { id_path: 'issue.number' },
  });
  provider.sent = [1, 1, 2].map((number) => githubEvent(minutesAgo(30), number));
  await deliver(provider.sent[0]!);
  await deliver(provider.sent[1]!);
  const findings = await findingsOf(api, await importAll(await compare()));
  expect(findings).toMatchObject([{ id: provider.sent[2]!.id, state: 'imported' }]);
  expect(await api.getEvent({ id: findings[0]!.event_id! })).toMatchObject({ event_key: '2' });
  expect((await compare()).counts.missing).toBe(0);
});

test('a form stays a form, a large payload keeps its keys, and a forgotten one is reported', async () => {
  const { api, provider, compare, importAll } = await withHistory('github');
  const form = { ...githubEvent(minutesAgo(30)), contentType: 'application/x-www-form-urlencoded' };
  const large = {
    ...githubEvent(minutesAgo(20)),
    body: `{"action":"opened","issue":{"id":7,"body":"${'x'.repeat(2 ** 21)}"}}`,
  };
  provider.sent = [form, large, { ...githubEvent(minutesAgo(15)), body: null }, githubEvent(minutesAgo(10))];
  const comparison = await compare();
  provider.sent.pop();
  const findings = await findingsOf(api, await importAll(comparison));
  expect(findings.map(({ state }) => state)).toEqual(['imported', 'imported', 'unavailable', 'unavailable']);
  const { payload } = await api.getEventRequest({ id: findings[0]!.event_id!, reason: 'A test' });
  expect(new URLSearchParams(payload).get('payload')).toBe(form.body);
  expect(await api.getEvent({ id: findings[1]!.event_id! })).toMatchObject({
    type: 'issues.opened',
    entity_key: 'issue:7',
  });
});

test('a cancelled import keeps what it stored, and can be taken up again', async () => {
  const { reprise, api, provider, compare, finish } = await withHistory('stripe');
  provider.sent = [30, 20, 10].map((minutes) => stripeEvent(minutesAgo(minutes)));
  const { id } = await compare();
  provider.interrupt = () =>
    provider.requests.length === 3 && { status: 429, headers: { 'retry-after': '600' } };
  await api.importMissing({ id, ...WHY });
  await reprise.jobs.run('advance-comparisons');
  expect(await api.cancelComparison({ id })).toMatchObject({
    status: 'compared',
    counts: { imported: 1, missing: 2 },
  });

  // Starting again is no way around the provider's limit.
  expect((await api.importMissing({ id, ...WHY })).resume_at).not.toBeNull();
  reprise.clock.advance(600_000);
  expect((await finish({ id })).counts).toMatchObject({ imported: 3, missing: 0 });
});

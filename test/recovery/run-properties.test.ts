import { setTimeout as sleep } from 'node:timers/promises';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import type { Run } from '@/lib/contracts/runs';
import {
  afterOutage,
  allDeliveries,
  approvedSelection,
  execute,
  refusalOf,
  untilCounts,
} from '@/test/support/scenarios';

const EVENTS = 60;

const story = fc.record({
  sequences: fc.shuffledSubarray([...Array(EVENTS).keys()], { minLength: EVENTS }),
  entities: fc.integer({ min: 3, max: 30 }),
  approved: fc.array(fc.nat(4).map(Boolean), { minLength: EVENTS, maxLength: EVENTS }),
  statuses: fc.array(fc.constantFrom(200, 200, 200, 200, 500, 503), { minLength: 100, maxLength: 100 }),
  steps: fc.array(
    fc.tuple(fc.constantFrom('pause', 'resume', 'resume', 'restart', 'redraw', 'tune'), fc.nat(120)),
    { minLength: 4, maxLength: 10 },
  ),
  ending: fc.constantFrom('complete', 'complete', 'finish', 'revert'),
  canary: fc.integer({ min: 1, max: 5 }),
});

function expectCountsToAddUp({ counts: c, remaining, endpoints }: Run) {
  expect(c.accepted + c.exhausted + c.quarantined + c.skipped + c.cancelled + remaining).toBe(c.selected);
  expect(c.applied + c.duplicate + c.stale + c.rejected + c.unreported).toBe(c.accepted);
  expect([
    c.accepted + c.exhausted <= c.attempted,
    c.attempted <= c.enqueued,
    c.enqueued <= c.selected,
    remaining >= 0,
  ]).not.toContain(false);
  expect(endpoints[0]!.counts).toEqual(c);
}

test.each(fc.sample(story, { seed: 2027, numRuns: 10 }))(
  'story %#: only the approved set is sent, none of it is lost, and order and counts hold',
  async (plan) => {
    const envelope = (n: number) => ({
      entity_key: `entity-${n % plan.entities}`,
      sequence: String(plan.sequences[n]),
    });
    const { reprise, api, consumer, endpoint } = await afterOutage(EVENTS, {}, envelope);
    await api.updateEndpoint({ id: endpoint.id, retry_schedule: [0.02] });
    const before = await allDeliveries(api);
    const delivery_ids = before.filter((_, n) => plan.approved[n]).map(({ id }) => id);
    const answers: number[] = [];
    consumer.reply = () => plan.statuses[(answers.push(plan.statuses[answers.length % 100]!) - 1) % 100]!;

    const selection = await approvedSelection(reprise, { delivery_ids });
    const { id } = await execute(api, selection, { rate_per_second: 60, canary: plan.canary });
    const actions = {
      pause: () => api.pauseRun({ id }),
      resume: () => api.resumeRun({ id }),
      redraw: () => api.redrawCanary({ id }),
      tune: () => api.tuneRun({ id, rate_per_second: 200 }),
      restart: () => reprise.restart(),
    };
    for (const [action, afterMs] of plan.steps) {
      await sleep(afterMs);
      expect(await refusalOf(actions[action]())).toMatch(/no refusal|conflict/);
      expectCountsToAddUp(await api.getRun({ id }));
    }
    if (plan.ending !== 'complete') await refusalOf(api.cancelRun({ id, drain: plan.ending }));
    await expect
      .poll(async () => {
        const run = await api.getRun({ id });
        if (run.status === 'paused') await refusalOf(actions.resume());
        return run.finished_at;
      })
      .not.toBeNull();

    const run = await api.getRun({ id });
    expectCountsToAddUp(run);
    expect([run.remaining, run.counts.selected]).toEqual([0, delivery_ids.length]);
    const sent = consumer.received.map((request, index) => ({
      id: request.deliveryId,
      status: answers[index],
      ...envelope(request.json().n),
    }));
    expect(delivery_ids).toEqual(expect.arrayContaining(sent.map((request) => request.id)));
    expect(await reprise.db.attempt.count({ where: { run_id: { not: null } } })).toBe(sent.length);

    const { items } = await api.listSelectionItems({ id: selection.id, limit: 1000 });
    const accepted = sent.filter(({ status }) => status === 200).map((request) => request.id);
    expect(
      items
        .filter(({ state }) => state === 'accepted')
        .map(({ delivery_id }) => delivery_id)
        .sort(),
    ).toEqual(accepted.sort());
    await untilCounts(api, { pending: 0, delivered: accepted.length });
    expect((await api.listQuarantine({ limit: 1000 })).items).toHaveLength(run.counts.quarantined);
    // Whatever was not accepted can still be recovered.
    expect((await approvedSelection(reprise)).count).toBe(EVENTS - accepted.length);

    // An item goes only after every approved item before it in its entity has been accepted.
    for (const [index, request] of sent.entries()) {
      const earlier = items.filter(
        (item) => item.entity_key === request.entity_key && Number(item.sequence) < Number(request.sequence),
      );
      const acceptedSoFar = sent
        .slice(0, index)
        .filter(({ status }) => status === 200)
        .map((other) => other.id);
      expect(acceptedSoFar).toEqual(expect.arrayContaining(earlier.map(({ delivery_id }) => delivery_id)));
    }
  },
);

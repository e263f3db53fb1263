import { expect, test } from 'vitest';
import { toUuid } from '@/lib/domain/ids';
import { startTestReprise } from '@/test/support/reprise';
import {
  addEndpoint,
  approvedSelection,
  execute,
  GITHUB_SECRET,
  onlyDelivery,
  postAsGitHub,
  untilCounts,
} from '@/test/support/scenarios';

test('any id finds what it names, however it was copied', async () => {
  const reprise = await startTestReprise();
  const api = reprise.owner;
  const source = await api.createSource({
    name: 'GitHub',
    scheme: 'github',
    secret: GITHUB_SECRET,
    id_path: 'key',
    entity_path: 'order',
  });
  const { endpoint, consumer } = await addEndpoint(
    reprise,
    { source_ids: [source.id], retry_schedule: [] },
    503,
  );
  await postAsGitHub(source.url, '{"key":"evt_1NG8Du2eZvKYlo2C","order":"Order 17"}', {
    id: 'the-provider-id',
  });
  await untilCounts(api, { failed: 1 });
  const { id, event } = await onlyDelivery(api);
  consumer.reply = 200;
  const selection = await approvedSelection(reprise);
  const run = await execute(api, selection);
  await untilCounts(api, { delivered: 1 });
  await api.reportOutcome({ id, result: 'rejected', failure_class: 'schema' });
  const [letter] = (await api.listDeadLetters({})).items;
  const viewer = await reprise.as('viewer');
  const [member] = (await api.listMembers({})).items;
  const [key] = (await viewer.listKeys({})).items;

  const cases = [
    [id, 'delivery', id],
    [` "${id.toUpperCase()}", `, 'delivery', id],
    [toUuid(id), 'delivery', id],
    [event.id, 'event', event.id],
    ['evt_1NG8Du2eZvKYlo2C', 'event', event.id],
    ['the-provider-id', 'event', event.id],
    ['Order 17', 'entity', 'Order 17'],
    ['inc-1', 'incident', 'INC-1'],
    ...Object.entries({
      source,
      endpoint,
      selection,
      run,
      dead_letter: letter!,
      member: member!,
      key: key!,
    }).map(([kind, thing]) => [thing.id, kind, thing.id]),
  ] as [string, string, string][];
  for (const [q, kind, found] of cases)
    expect(await api.lookUp({ q }), q).toMatchObject([{ kind, id: found }]);

  for (const q of [`dlv_${'0'.repeat(32)}`, ' ', 'a\0b', '%', 'x'.repeat(5000)])
    expect(await api.lookUp({ q })).toEqual([]);
  expect(await viewer.lookUp({ q: member!.id })).toEqual([]);
});

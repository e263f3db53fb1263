import { expect, test } from 'vitest';
import type { Client } from '@/lib/client';
import { startTestReprise } from '@/test/support/reprise';
import { refusalOf } from '@/test/support/scenarios';

const namesFor = async (api: Client) => (await api.listViews({})).map(({ name }) => name);

test('a view is its owner’s, and is shared only with those who see all that its owner does', async () => {
  const reprise = await startTestReprise();
  const [viewer, acme, globex] = [
    await reprise.as('viewer'),
    await reprise.as('viewer', { tenants: ['acme'] }),
    await reprise.as('admin', { tenants: ['globex'] }),
  ];
  await viewer.saveView({ name: 'Mine', filter: {} });
  await viewer.saveView({ name: 'Globex is down', filter: { tenant: ['globex'] }, shared: true });
  await acme.saveView({ name: 'Acme', filter: { status: ['failed'] }, shared: true });

  expect(await namesFor(viewer)).toEqual(['Acme', 'Globex is down', 'Mine']);
  expect(await namesFor(reprise.owner)).toEqual(['Acme', 'Globex is down']);
  expect(await namesFor(acme)).toEqual(['Acme']);
  expect(await namesFor(globex)).toEqual([]);

  expect(await refusalOf(globex.deleteView({ name: 'Acme', owner: acme.email }))).toBe('not_found');
  expect(await refusalOf(viewer.deleteView({ name: 'Acme', owner: acme.email }))).toBe('forbidden');
  expect(await refusalOf(reprise.owner.deleteView({ name: 'Mine', owner: viewer.email }))).toBe('not_found');
  await reprise.owner.deleteView({ name: 'Acme', owner: acme.email });
  await viewer.deleteView({ name: 'Mine' });
  expect(await namesFor(viewer)).toEqual(['Globex is down']);
});

test('saving under a name replaces that view, and a searched-for value is not kept', async () => {
  const { owner } = await startTestReprise();
  await owner.saveView({ name: 'Ann', filter: {} });
  const filter = { field: 'email', from: '2027-01-02T03:00:00.000Z' };
  await owner.saveView({ name: 'Ann', filter: { ...filter, value: 'ann@example.com' } });
  expect(await owner.listViews({})).toMatchObject([
    { filter: { ...filter, value: expect.stringMatching(/^hash:/) } },
  ]);
});

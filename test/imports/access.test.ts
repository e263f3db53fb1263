import { expect, onTestFinished, test } from 'vitest';
import { toUuid } from '@/lib/domain/ids';
import { startTestReprise } from '../support/reprise';
import { refusalOf, WHY } from '../support/scenarios';
import { startStripe, STRIPE_KEY, stripeEvent } from './providers';
import { minutesAgo, withHistory } from './support';

test('the token is never shown, logged or audited, even when the provider quotes it', async () => {
  const token = 'rk_test_expired_long_ago';
  const { reprise, api, access, compare } = await withHistory('stripe', { access: { token } });
  const failed = await compare();
  expect(failed.error).toMatch(/does not accept the API key/);
  const stored = Buffer.from((await reprise.db.historyAccess.findFirstOrThrow()).sealed_token!).toString();
  expect(JSON.stringify([access, failed, stored, await api.listAudit({}), reprise.logLines])).not.toContain(
    token,
  );
});

test('a new base URL clears the token, and earlier findings no longer count', async () => {
  const { api, source, provider, start, compare } = await withHistory('stripe');
  const { id } = source;
  const earlier = await compare();
  const other = await startStripe();
  onTestFinished(other.close);
  expect((await api.setHistoryAccess({ id, base_url: `${provider.url}/` })).has_token).toBe(true);
  expect((await api.setHistoryAccess({ id, base_url: other.url })).has_token).toBe(false);
  await expect(start()).rejects.toThrow(/no token/);
  await api.setHistoryAccess({ id, token: STRIPE_KEY });
  await expect(api.importMissing({ id: earlier.id, ...WHY })).rejects.toThrow(/has changed since/);
  await api.removeHistoryAccess({ id });
  expect(await api.getHistoryAccess({ id })).toBeNull();
  expect(other.requests).toEqual([]);
});

test('settings that cannot work are refused by name', async () => {
  const stripe = await withHistory('stripe');
  const github = await withHistory('github', { reprise: stripe.reprise });
  for (const [{ api, source }, input, cause] of [
    [stripe, { event_types: [] }, /event_types: must name/],
    [stripe, { token: 'whsec_1' }, /token: must be a restricted/],
    [stripe, { base_url: `${stripe.provider.url}?key=1` }, /base_url/],
    [github, { hook: 'repos/example/../hooks/1' }, /hook: must be/],
    [github, { hook: 'app/hook' }, /app_id: is required/],
    [github, { hook: 'app/hook', app_id: '1' }, /token: must be the app’s private key/],
  ] as const) {
    await expect(api.setHistoryAccess({ id: source.id, ...(input as object) })).rejects.toThrow(cause);
  }
  await stripe.api.updateSource({ id: stripe.source.id, redaction_paths: ['id'] });
  await expect(stripe.start()).rejects.toThrow(/redacts id/);
});

test('the address guard applies when it is set, and again when it is used', async () => {
  const reprise = await startTestReprise({ env: { REPRISE_INTERNAL_TENANTS: 'default' } });
  await expect(withHistory('stripe', { reprise, source: { tenant: 'acme' } })).rejects.toThrow(
    /REPRISE_ALLOWED_NETWORKS/,
  );
  const { api, source, provider, compare } = await withHistory('stripe', { reprise });
  await api.updateSource({ id: source.id, tenant: 'acme' });
  expect((await compare()).error).toMatch(/REPRISE_ALLOWED_NETWORKS/);
  expect(provider.requests).toEqual([]);
});

test('an admin gives access, a commander uses it under an incident, and other tenants see nothing', async () => {
  const { reprise, source, compare } = await withHistory('stripe');
  const [admin, commander] = [await reprise.as('admin'), await reprise.as('commander')];
  const outsider = await reprise.as('commander', { tenants: ['acme'] });
  const { id } = await compare();
  expect(await refusalOf(commander.setHistoryAccess({ id: source.id, every_minutes: 60 }))).toBe('forbidden');
  expect(await refusalOf(admin.importMissing({ id, ...WHY }))).toBe('forbidden');
  await expect(commander.startComparison({ id: source.id })).rejects.toThrow(/incident: is required/);
  for (const call of [
    () => outsider.getHistoryAccess({ id: source.id }),
    () => outsider.listComparisons({ id: source.id }),
    () => outsider.listFindings({ id }),
    () => outsider.importMissing({ id, ...WHY }),
    () => outsider.cancelComparison({ id }),
  ])
    expect(await refusalOf(call())).toBe('not_found');
});

test('a schedule alerts once on what is missing and on its own failure, and leaves no pile', async () => {
  const { reprise, api, source, provider } = await withHistory('stripe', { access: { every_minutes: 60 } });
  const comparisons = async () => (await api.listComparisons({ id: source.id })).items;
  const alerts = async () =>
    (await reprise.db.alert.findMany({ where: { kind: 'missed_events' }, orderBy: { id: 'asc' } })).map(
      ({ title }) => title,
    );
  async function anHourLater() {
    reprise.clock.advance(3_600_000);
    for (const job of ['schedule', 'advance', 'tidy'] as const) await reprise.jobs.run(`${job}-comparisons`);
  }
  provider.sent = [stripeEvent(minutesAgo(-10)), stripeEvent(minutesAgo(-20))];
  for (let hours = 0; hours < 4; hours++) await anHourLater();
  expect(await alerts()).toEqual(['2 events never arrived at stripe']);
  expect((await comparisons()).map(({ counts }) => counts.missing)).toEqual([0, 2]);

  const [lastGood] = await comparisons();
  provider.interrupt = () => ({ status: 401 });
  await anHourLater();
  expect((await alerts())[1]).toMatch(/could not be compared/);
  provider.interrupt = () => false;
  await anHourLater();
  expect((await comparisons())[0]).toMatchObject({ status: 'compared', from: lastGood!.to });

  await api.deleteSource({ id: source.id });
  reprise.clock.advance(31 * 86_400_000);
  await reprise.jobs.run('tidy-comparisons');
  const where = { source_id: toUuid(source.id) };
  expect([
    await reprise.db.comparison.count({ where }),
    await reprise.db.historyAccess.count({ where }),
  ]).toEqual([0, 0]);
});

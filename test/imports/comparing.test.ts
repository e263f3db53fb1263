import { generateKeyPairSync } from 'node:crypto';
import { expect, onTestFinished, test } from 'vitest';
import { refusalOf } from '../support/scenarios';
import { githubEvent, type Reply, startGitHub, stripeEvent } from './providers';
import { findingsOf, minutesAgo, withHistory } from './support';

const many = (count: number, minutes: number) =>
  Array.from({ length: count }, (_, n) => githubEvent(minutesAgo(minutes), n));

test('redeliveries are one finding, and reading stops once it is past the window', async () => {
  const { api, provider, compare } = await withHistory('github');
  const lost = githubEvent(minutesAgo(50));
  const redeliveries = Array.from({ length: 120 }, () => ({ ...lost, at: minutesAgo(30) }));
  provider.sent = [...many(500, 90), lost, ...redeliveries, githubEvent(minutesAgo(2))];
  const comparison = await compare({ from: minutesAgo(60).toISOString(), to: new Date().toISOString() });
  expect(await findingsOf(api, comparison)).toMatchObject([
    { id: lost.id, sent_at: lost.at.toISOString(), status_code: 502 },
  ]);
  expect(comparison.warnings.join()).toMatch(/still be on their way/);
  expect(provider.requests).toHaveLength(3);
});

test('the same GUID at another source is no arrival at this one', async () => {
  const { reprise, provider, compare } = await withHistory('github');
  provider.sent = many(1, 30);
  await (await withHistory('github', { reprise })).deliver(provider.sent[0]!);
  expect((await compare()).counts.missing).toBe(1);
});

test('organization and app hooks are read, on Enterprise Server too', async () => {
  const hook = 'orgs/example/hooks/7';
  const org = await withHistory('github', { github: { root: '/api/v3', hook }, access: { hook } });
  org.provider.sent = many(1, 5 * 1440);
  const comparison = await org.compare({ from: minutesAgo(9 * 1440).toISOString() });
  expect(comparison.counts.missing).toBe(1);
  expect(comparison.warnings[0]).toMatch(/GitHub remembers only 7 days/);

  const { publicKey, privateKey } = generateKeyPairSync('rsa', { modulusLength: 2048 });
  const pem = privateKey.export({ type: 'pkcs1', format: 'pem' }).toString();
  for (const token of [pem, pem.replaceAll('\n', ' '), JSON.stringify(pem)]) {
    const access = { hook: 'app/hook', app_id: 'Iv23example', token };
    const app = await withHistory('github', {
      reprise: org.reprise,
      github: { hook: 'app/hook', appKey: publicKey },
      access,
    });
    app.provider.sent = many(1, 30);
    expect((await app.compare()).counts.missing).toBe(1);
  }
});

test('of Stripe’s history, only the types that the webhook subscribes to count', async () => {
  const { api, provider, source, compare } = await withHistory('stripe');
  provider.sent = ['invoice.paid', 'invoice.voided', 'charge.failed'].map((type) =>
    stripeEvent(minutesAgo(30), 1, type),
  );
  const others = Array.from({ length: 20 }, (_, n) => `other.${n}`);
  for (const [event_types, missing] of [
    [['invoice.*'], 2],
    [['charge.failed'], 1],
    [[...others, 'invoice.paid'], 1],
  ] as const) {
    await api.setHistoryAccess({ id: source.id, event_types: [...event_types] });
    expect((await compare()).counts.missing).toBe(missing);
  }
});

test('each of GitHub’s ways to limit is waited out, and a failure is tried again', async () => {
  const { reprise, api, provider, start, finish } = await withHistory('github');
  const now = () => reprise.clock.now().getTime();
  const spent = () => ({
    'x-ratelimit-remaining': '0',
    'x-ratelimit-reset': String(Math.ceil(now() / 1000) + 1800),
  });
  const limits: [() => Reply, number][] = [
    [() => ({ status: 403, headers: { 'retry-after': '300' } }), 300],
    [() => ({ status: 403, headers: spent() }), 1800],
    [() => ({ status: 403, body: '{"message":"You have exceeded a secondary rate limit."}' }), 60],
    [() => ({ status: 429 }), 60],
    [() => ({ status: 502 }), 16],
    [
      () => ({
        status: 200,
        headers: { ...spent(), link: `<${provider.url}/?cursor=v1_1>; rel="next"` },
        body: '[]',
      }),
      1800,
    ],
  ];
  provider.sent = many(1, 30);
  provider.interrupt = () => limits[provider.requests.length - 1]?.[0]();
  const { id } = await start();
  for (const [index, [, seconds]] of limits.entries()) {
    const before = now();
    await reprise.jobs.run('advance-comparisons');
    await reprise.jobs.run('advance-comparisons');
    expect(provider.requests).toHaveLength(index + 1);
    const resumeAt = Date.parse((await api.getComparison({ id })).resume_at!);
    expect(resumeAt - before).toBeGreaterThanOrEqual((seconds - 1) * 1000);
    reprise.clock.advance(resumeAt - now());
  }
  expect(await finish({ id })).toMatchObject({ status: 'compared', error: null, counts: { missing: 1 } });
});

test('what waiting cannot cure ends it with the cause, and the token goes nowhere else', async () => {
  const { api, provider, compare } = await withHistory('github');
  const elsewhere = await startGitHub();
  onTestFinished(elsewhere.close);
  const linkTo = (url: string) => ({
    status: 200,
    headers: { link: `<${url}/?cursor=v1_1>; rel="next"` },
    body: '[]',
  });
  const failures: [Reply, RegExp][] = [
    [{ status: 401 }, /does not accept the token/],
    [{ status: 403, body: '{"message":"Resource not accessible by personal access token"}' }, /may not read/],
    [{ status: 404 }, /no such webhook/],
    [{ status: 301, headers: { location: elsewhere.url } }, /Redirects are not followed/],
    [linkTo(elsewhere.url), /another origin/],
    [linkTo(provider.url), /do not move on/],
    [{ status: 200, body: '<html>' }, /Check the base URL/],
    [{ status: 200, body: ' '.repeat(33 * 2 ** 20) }, /larger than 32 MiB/],
  ];
  for (const [reply, cause] of failures) {
    provider.interrupt = () => reply;
    const { id, status, error } = await compare();
    expect([status, error]).toEqual(['failed', expect.stringMatching(cause)]);
    expect(await refusalOf(api.importMissing({ id, reason: 'A test' }))).toBe('conflict');
  }
  expect(elsewhere.requests).toEqual([]);
});

test('a source makes one comparison at a time, which can be cancelled', async () => {
  const { reprise, api, provider, start } = await withHistory('stripe');
  provider.interrupt = () => ({ status: 429, headers: { 'retry-after': '600' } });
  await expect(start({ from: minutesAgo(1).toISOString() })).rejects.toThrow(/may still be on their way/);
  const { id } = await start();
  await reprise.jobs.run('advance-comparisons');
  expect(await refusalOf(start())).toBe('conflict');
  expect((await api.cancelComparison({ id })).status).toBe('cancelled');
  reprise.clock.advance(600_000);
  await reprise.jobs.run('advance-comparisons');
  expect(provider.requests).toHaveLength(1);
});

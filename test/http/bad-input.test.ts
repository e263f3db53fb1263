import { once } from 'node:events';
import { connect } from 'node:net';
import { text } from 'node:stream/consumers';
import { expect, onTestFinished, test } from 'vitest';
import { pathFields, takesBody } from '@/lib/contracts/route';
import { ROLES } from '@/lib/domain/access/roles';
import { LIMITS } from '@/lib/server/host/http/server';
import { call, EVERY_ROUTE, furnished } from '@/test/support/every-route';
import { startTestReprise } from '@/test/support/reprise';
import { GITHUB_SECRET, postAsGitHub } from '@/test/support/scenarios';

const TEXTS = [
  'a\u0000b',
  '%_\\\'";--',
  'x'.repeat(3000),
  '0000-01-01T00:00:00+23:59',
  '8999-12-31T23:59:59Z',
  '__proto__',
];
const IN_QUERY = [...TEXTS, 2 ** 31, -1];
const IN_BODY = [
  ...IN_QUERY,
  '\ud800',
  null,
  1e-9,
  1e308,
  [],
  ['a\u0000b'],
  [2 ** 31],
  {},
  { 'a\u0000b': 'a\u0000b' },
];

test('no value in any field of any operation gives a 500, and a refusal names its cause', async () => {
  const { reprise, inputFor } = await furnished();
  const { token } = await reprise.as(ROLES, { email: reprise.owner.email });
  // Deleting goes last, so that the other operations still find something to work on.
  const routes = EVERY_ROUTE.toSorted(
    ([, a], [, b]) => Number(a.method === 'DELETE') - Number(b.method === 'DELETE'),
  );
  const failures: string[] = [];
  const uses = new Map<unknown, number>();
  for (const [name, route] of routes) {
    const least = inputFor(route);
    for (const [field, schema] of Object.entries(route.input.shape)) {
      // Many routes share a field, such as the filter's; two of them stand for the rest.
      if (uses.set(schema, (uses.get(schema) ?? 0) + 1).get(schema)! > 2) continue;
      const values = takesBody(route) && !pathFields(route).includes(field) ? IN_BODY : IN_QUERY;
      const answers = await Promise.all(
        values.map((value) => call(reprise.url, route, { ...least, [field]: value }, token)),
      );
      for (const [index, { status, error }] of answers.entries()) {
        if (status >= 500 || (error && error.message.length < 10))
          failures.push(`${name} ${field} ${JSON.stringify(values[index]).slice(0, 40)}: ${status}`);
      }
    }
  }
  expect(failures).toEqual([]);
}, 300_000);

test.each(
  [
    ['{"name":', 422, /not valid JSON/],
    ['[]', 422, /JSON object/],
    [`{"name":${'['.repeat(100_000)}${']'.repeat(100_000)}}`, 422, /name/],
    ['{"name":"a","scheme":"github","secret":"s","secrett":"s"}', 422, /unknown field: secrett/],
    [' '.repeat(9 * 1024 * 1024), 413, /8 MiB/],
  ].map(([body, ...answer]) => ({ body: body as string, status: answer[0], message: answer[1] as RegExp })),
)('a body that gets $status says $message', async ({ body, status, message }) => {
  const { url, owner } = await startTestReprise();
  const response = await fetch(`${url}/api/v1/sources`, {
    method: 'POST',
    headers: { authorization: `Bearer ${owner.token}` },
    body,
  });
  expect([response.status, (await response.json()).error.message]).toEqual([
    status,
    expect.stringMatching(message),
  ]);
});

test('a HEAD request begins no download', async () => {
  const { url, owner } = await startTestReprise();
  const headers = { authorization: `Bearer ${owner.token}` };
  const answer = await fetch(`${url}/api/v1/incidents/INC-1/evidence`, { method: 'HEAD', headers });
  expect(answer.status).toBe(405);
});

test('too large a request is refused from its headers alone, and a broken one stores nothing', async () => {
  const { owner, env, db } = await startTestReprise();
  const { id } = await owner.createSource({ name: 'a', scheme: 'github', secret: 's' });
  const open = (head: string) => {
    const socket = connect(Number(env.PORT), '127.0.0.1').on('error', () => undefined);
    socket.write(`POST /in/${id} HTTP/1.1\r\nHost: reprise\r\n${head}`);
    return socket;
  };
  expect(await text(open('Content-Length: 999999999\r\n\r\n'))).toMatch(/^HTTP\/1.1 413/);
  expect(String(await once(open(`X-Long: ${'x'.repeat(70_000)}\r\n\r\n`), 'data'))).toMatch(/^HTTP\/1.1 431/);
  const closing = open('Connection: close\r\nContent-Length: 30000000\r\n\r\n').pause();
  expect(await new Promise((sent) => closing.write(Buffer.alloc(30_000_000), sent))).toBeFalsy();
  expect(await text(closing)).toMatch(/^HTTP\/1.1 413/);
  await text(open('Content-Length: 10\r\n\r\nhalf').end());
  expect(await db.event.count()).toBe(0);
});

test('past its memory bound, intake answers 503 with Retry-After, and ordinary events still go through', async () => {
  const { url, owner, env } = await startTestReprise();
  const uploads = [1, 2, 3, 4].map(() => {
    const socket = connect(Number(env.PORT), '127.0.0.1').on('error', () => undefined);
    socket.write(
      `POST /api/v1/events?type=big HTTP/1.1\r\nHost: reprise\r\nAuthorization: Bearer ${owner.token}\r\nContent-Length: 25000000\r\n\r\n`,
    );
    socket.write(Buffer.alloc(24_000_000));
    return socket;
  });
  expect(String(await Promise.race(uploads.map((socket) => once(socket, 'data'))))).toMatch(
    /^HTTP\/1.1 503[^]*retry-after: \d/,
  );
  expect(await owner.publishEvent({ type: 'small', payload: '{}' })).toMatchObject({ duplicate: false });
  expect((await fetch(`${url}/healthz`)).status).toBe(200);
  for (const socket of uploads) socket.destroy();
});

test("a stranger's slow uploads are cut off, and nobody else's requests are", async () => {
  const { url, owner, env, logLines } = await startTestReprise();
  const addSource = (tenant: string) =>
    owner.createSource({ name: 'a', scheme: 'github', secret: GITHUB_SECRET, tenant });
  const [flooded, sibling, foreign] = [await addSource('a'), await addSource('a'), await addSource('b')];
  const answers: string[] = [];
  for (const bytes of [...Array<number>(100).fill(1_040_000), ...Array<number>(120).fill(0)]) {
    const socket = connect(Number(env.PORT), '127.0.0.1').on('error', () => undefined);
    onTestFinished(() => void socket.destroy());
    socket.once('data', (answer) => answers.push(String(answer)));
    socket.write(`POST /in/${flooded.id} HTTP/1.1\r\nHost: reprise\r\nContent-Length: ${bytes + 1}\r\n\r\n`);
    await new Promise((written) => socket.write(Buffer.alloc(bytes), written));
  }
  await expect.poll(() => answers.length).toBeGreaterThan(40);
  expect(answers[0]).toMatch(/^HTTP\/1.1 503[^]*retry-after: \d/);

  const largest = `"${'x'.repeat(25 * 1024 * 1024 - 2)}"`;
  for (const [source, body] of [
    [flooded, '{}'],
    [sibling, '{}'],
    [foreign, '{}'],
    [sibling, largest],
  ] as const)
    expect((await postAsGitHub(source.url, body)).status).toBe(200);
  expect(await owner.updateSource({ id: flooded.id, name: 'b' })).toMatchObject({ name: 'b' });
  const metrics = await fetch(`${url}/metrics`, { headers: { authorization: `Bearer ${owner.token}` } });
  expect(await metrics.text()).toMatch(/^reprise_shed_total\{resource="body_memory"\} [1-9]/m);
  expect(logLines.join()).toMatch(/"resource":"body_memory","tenant":"a"/);
});

test('a sender that trickles its headers or its body, or stalls, gets a 408, and nothing is stored', async () => {
  const usual = { ...LIMITS };
  onTestFinished(() => void Object.assign(LIMITS, usual));
  const reprise = await startTestReprise();
  const { owner, env } = reprise;
  const { id } = await owner.createSource({ name: 'a', scheme: 'github', secret: 's' });
  Object.assign(LIMITS, { headersTimeout: 300, requestTimeout: 600, connectionsCheckingInterval: 50 });
  await reprise.restart();
  const answers = ['X-Slow: ', 'Content-Length: 100000\r\n\r\n'].map(async (head) => {
    const socket = connect(Number(env.PORT), '127.0.0.1').on('error', () => undefined);
    socket.write(`POST /in/${id} HTTP/1.1\r\nHost: reprise\r\n${head}`);
    const trickle = setInterval(() => socket.write('x'), 70);
    return String(await once(socket, 'data').finally(() => clearInterval(trickle)));
  });
  for (const answer of await Promise.all(answers)) expect(answer).toMatch(/^HTTP\/1.1 408/);

  Object.assign(LIMITS, { requestTimeout: usual.requestTimeout });
  await reprise.restart();
  const stalled = connect(Number(env.PORT), '127.0.0.1').on('error', () => undefined);
  stalled.write(`POST /in/${id} HTTP/1.1\r\nHost: reprise\r\nContent-Length: 10\r\n\r\nhalf`);
  expect(await text(stalled)).toMatch(/^HTTP\/1.1 408[^]*Nothing of the body arrived for 0.3 s/);
  expect(await reprise.db.event.count()).toBe(0);
});

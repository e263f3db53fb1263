import { createHash, createHmac } from 'node:crypto';
import { gzipSync } from 'node:zlib';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { startTestReprise } from '@/test/support/reprise';
import {
  addEndpoint,
  allDeliveries,
  GITHUB_SECRET,
  onlyDelivery,
  untilCounts,
  WHY,
  withEndpoint,
} from '@/test/support/scenarios';

const sha256 = (bytes: Uint8Array | string) => createHash('sha256').update(bytes).digest('hex');

/** Octokit signs text only, so this signs bytes as GitHub documents it. */
function post(url: string, body: Buffer, headers: Record<string, string>, signed = body) {
  const signature = `sha256=${createHmac('sha256', GITHUB_SECRET).update(signed).digest('hex')}`;
  return fetch(url, {
    method: 'POST',
    body: new Uint8Array(body),
    headers: { 'x-hub-signature-256': signature, ...headers },
  });
}

async function withSource(paths = {}) {
  const reprise = await startTestReprise();
  const source = await reprise.owner.createSource({
    name: 'github',
    scheme: 'github',
    secret: GITHUB_SECRET,
    ...paths,
  });
  return {
    reprise,
    api: reprise.owner,
    source,
    ...(await addEndpoint(reprise, { source_ids: [source.id] })),
  };
}

test("the first try, a retry and a replay all have the input's hash", async () => {
  const body = '{"z":1, "a":1.10,"a":2}';
  const { api, consumer } = await withEndpoint({ retry_schedule: [0] }, 500);
  await api.publishEvent({ type: 'odd.json', payload: body });
  await untilCounts(api, { failed: 1 });
  consumer.reply = 200;
  await api.retryDelivery({ id: (await onlyDelivery(api)).id, ...WHY });
  await untilCounts(api, { delivered: 1 });

  const hashes = Array(3).fill(sha256(body));
  expect(consumer.received.map((request) => sha256(request.body))).toEqual(hashes);
  expect((await onlyDelivery(api)).attempts_log.map(({ body_sha256 }) => body_sha256)).toEqual(hashes);
  expect(new Set(consumer.received.map(({ headers }) => headers['webhook-id'])).size).toBe(1);
});

test.each([
  ['a form', 'application/x-www-form-urlencoded', Buffer.from('payload=%7B%22a%22%3A1%7D&b=c+d')],
  [
    'multipart',
    'multipart/form-data; boundary=x',
    Buffer.from('--x\r\nContent-Disposition: form-data; name="a"\r\n\r\n1\r\n--x--\r\n'),
  ],
  ['XML', 'application/xml; charset=ISO-8859-1', Buffer.from('<a>é</a>', 'latin1')],
  ['nothing', 'application/json', Buffer.alloc(0)],
  ['a byte order mark', 'application/json', Buffer.from('\uFEFF{"a":1}')],
  ['NUL and invalid UTF-8', 'application/octet-stream', Buffer.from([0x7b, 0x00, 0xff, 0xfe, 0x0a, 0xc3])],
  ['deep nesting', 'application/json', Buffer.from('['.repeat(200_000) + ']'.repeat(200_000))],
])(
  'a body of %s is verified, stored and forwarded as it came, and refused with one byte changed',
  async (_, contentType, body) => {
    const { api, source, consumer } = await withSource();
    const accepted = await post(source.url, body, { 'content-type': contentType });
    expect(accepted.status).toBe(200);
    await untilCounts(api, { delivered: 1 });
    expect(sha256(consumer.received[0]!.body)).toBe(sha256(body));
    expect(consumer.received[0]!.headers['content-type']).toBe(contentType);

    const { id, event } = await onlyDelivery(api);
    expect(event).toMatchObject({
      type: 'unknown',
      payload_sha256: sha256(body),
      event_key: sha256(body),
      signature_result: 'valid',
    });
    expect(sha256(await (await api.getEventPayload({ id: event.id, reason: 'check' })).bytes())).toBe(
      sha256(body),
    );
    expect((await api.getDelivery({ id, include: 'payload', reason: 'check' })).payload).toBe(
      body.toString(),
    );

    const changed = Buffer.concat([Buffer.from('X'), body.subarray(1)]);
    expect((await post(source.url, changed, { 'content-type': contentType }, body)).status).toBe(401);
    expect((await api.listQuarantine({})).items).toMatchObject([
      { reason: 'invalid_signature', detail: expect.stringMatching(/match/) },
    ]);
  },
);

test('a compressed body keeps its encoding', async () => {
  const { api, source, consumer } = await withSource();
  const body = gzipSync('{"a":1}');
  await post(source.url, body, { 'content-encoding': 'gzip' });
  await untilCounts(api, { delivered: 1 });
  expect(consumer.received[0]).toMatchObject({ body, headers: { 'content-encoding': 'gzip' } });
});

test('any text in the envelope is accepted, harms no neighbour in its batch, and can be searched for', async () => {
  const { api, source, consumer } = await withSource({
    id_path: 'id',
    type_path: 'type',
    entity_path: 'entity',
    sequence_path: 'sequence',
  });
  const awkward = [
    'a\u0000b',
    'a\u0001b',
    'a\ud800b',
    'a\ud801b',
    '"\\{,}\'',
    'NULL',
    'x'.repeat(10_000),
    `${'x'.repeat(10_000)}y`,
    'line\r\nbreak',
    '日本語 😀',
  ];
  const texts = [
    ...new Set([
      ...awkward,
      ...fc.sample(fc.string({ unit: 'binary', minLength: 1 }), { seed: 3, numRuns: 40 }),
    ]),
  ];
  const bodies = texts.map((text) =>
    Buffer.from(JSON.stringify({ id: text, type: text, entity: text, sequence: text })),
  );

  const answers = await Promise.all(
    bodies.map(async (body) => (await (await post(source.url, body, {})).json()).data),
  );
  expect(answers.map(({ duplicate }) => duplicate)).toEqual(texts.map(() => false));
  await untilCounts(api, { delivered: texts.length });
  expect(consumer.received.map(({ body }) => sha256(body)).sort()).toEqual(bodies.map(sha256).sort());

  for (const delivery of await allDeliveries(api)) {
    expect(
      await allDeliveries(api, { entity_key: delivery.entity_key!, type: [delivery.type] }),
    ).toMatchObject([{ id: delivery.id }]);
  }
  expect(await allDeliveries(api, { entity_key: 'a\u0000b' })).toHaveLength(1);
});

test('a number in the envelope keeps every digit', async () => {
  const { api, source, consumer } = await withSource({ entity_path: 'id', sequence_path: 'version' });
  await post(source.url, Buffer.from('{"id":1152921506151679042,"version":9007199254740993}'), {});
  await untilCounts(api, { delivered: 1 }, { entity_key: '1152921506151679042' });
  expect(consumer.received[0]!.headers).toMatchObject({
    'reprise-entity-key': '1152921506151679042',
    'reprise-sequence': '9007199254740993',
  });
});

test('a body of 25 MiB is delivered, and one byte more is refused', async () => {
  const { api, source, consumer } = await withSource();
  const body = Buffer.alloc(25 * 1024 * 1024, 'x');
  expect((await post(source.url, body, {})).status).toBe(200);
  await untilCounts(api, { delivered: 1 });
  expect(sha256(consumer.received[0]!.body)).toBe(sha256(body));

  const refused = await post(source.url, Buffer.concat([body, Buffer.from('x')]), {});
  expect([refused.status, (await refused.json()).error.code]).toEqual([413, 'too_large']);
});

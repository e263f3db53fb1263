import { expect, onTestFinished, test } from 'vitest';
import { listen } from '@/examples/stage/listen';
import { createClient } from './create-client';

async function answering(status: number, body: unknown) {
  const urls: string[] = [];
  const cleanup: (() => Promise<void>)[] = [];
  onTestFinished(() => cleanup[0]!());
  const url = await listen((request, response) => {
    urls.push(decodeURIComponent(request.url!));
    response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify(body));
  }, cleanup);
  return { client: createClient({ url }), urls };
}

test.each([
  [502, { message: 'Bad gateway' }],
  [403, { error: 'Blocked' }],
  [503, { error: { code: 503 } }],
  [200, { ok: true }],
  [200, null],
])("a gateway's %i with %j is not taken for Reprise's answer", async (status, body) => {
  const { client } = await answering(status, body);
  await expect(client.publishEvent({ type: 'order.paid', payload: '{}' })).rejects.toMatchObject({
    code: 'unavailable',
    message: expect.stringContaining(`status ${status}`),
  });
});

test('what plain JavaScript passes is sent or refused, and never lost', async () => {
  const { client, urls } = await answering(200, { data: [], meta: {} });
  const time = '2027-01-02T03:04:05.000Z';
  await client.listDeliveries({ from: new Date(time) as any });
  await client.publishEvent({ type: 'a', payload: Buffer.from('{}'), sequence: (2n ** 60n) as any });
  await expect(client.publishEvent({ type: 'a', payload: { order: 42 } as any })).rejects.toThrow(
    'payload: must be text or bytes',
  );
  expect(urls).toEqual([
    `/api/v1/deliveries?from=${time}`,
    '/api/v1/events?type=a&sequence=1152921504606846976',
  ]);
});

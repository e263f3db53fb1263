import { verify } from '@octokit/webhooks-methods';
import { expect, test } from 'vitest';
import { headersOf, httpReader } from '../wire/http-reader';
import { Batch } from './batch';
import { githubBodies, orderBodies } from './bodies';
import { githubInlet } from './inlets';
import { readMark } from './mark';

function prepare(count: number, bodies = orderBodies(1024, 2), copies = 1) {
  const routes = [{ inlet: githubInlet('/in', 'secret'), firstEndpoint: 5 }];
  const batch = new Batch(7, { count, bodies, routes, copies });
  const sent: { headers: Record<string, string>; body: Buffer }[] = [];
  batch.requests.flat().forEach(httpReader((head, body) => sent.push({ headers: headersOf(head), body })));
  return { batch, sent };
}

test("every event has its own id and bytes, and a signature that GitHub's library accepts", async () => {
  const { sent } = prepare(700, githubBodies());
  expect(new Set(sent.map(({ headers }) => headers['x-github-delivery'])).size).toBe(700);
  for (const [index, { headers, body }] of sent.entries()) {
    expect(readMark(body)).toEqual({ batch: 7, index });
    expect(JSON.parse(body.toString())).toHaveProperty('bench');
    expect(await verify('secret', body.toString(), headers['x-hub-signature-256']!)).toBe(true);
  }
});

test.each([1024, 2048, 100_000])('orders are exactly %i bytes long', (bytes) => {
  const { sent } = prepare(50, orderBodies(bytes, 50));
  expect(new Set(sent.map(({ body }) => body.length))).toEqual(new Set([bytes]));
});

test('a repeat does not stand in for a missing delivery', async () => {
  const { batch, sent } = prepare(1, undefined, 2);
  batch.arrive(0, 5, sent[0]!.body, 10);
  batch.arrive(0, 5, sent[0]!.body, 90);
  expect(batch).toMatchObject({ missing: 1, repeats: 1 });
  batch.arrive(0, 6, sent[0]!.body, 30);
  expect(await batch.allArrived()).toBe(30);
});

test('other bytes, or another endpoint, are faults', () => {
  const { batch, sent } = prepare(2);
  expect(() => batch.arrive(0, 5, sent[1]!.body, 1)).toThrow('other bytes');
  expect(() => batch.arrive(0, 5, sent[0]!.body.subarray(0, -1), 1)).toThrow('other bytes');
  expect(() => batch.arrive(0, 6, sent[0]!.body, 1)).toThrow('does not belong');
  expect(batch.missing).toBe(2);
});

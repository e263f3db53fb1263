import { get } from 'node:http';
import { describe, expect, it, onTestFinished } from 'vitest';
import { endOfTurn } from '@/lib/server/platform/runtime/end-of-turn';
import { createLog } from '@/lib/server/platform/runtime/log';
import { startServer } from './server';

const host = '127.0.0.1';

/** Sends each request on a connection of its own, and counts the turns of a busy process until all have come. */
async function turnsToAccept(connections: number) {
  let [turns, requests] = [0, 0];
  const { port, stop } = await startServer({ host, port: 0 }, createLog('silent'), (_, response) => {
    requests++;
    response.end();
    return Promise.resolve();
  });
  onTestFinished(stop);
  for (let sent = 0; sent < connections; sent++)
    get({ host, port, agent: false }, (answer) => answer.resume());
  for (; requests < connections; turns++) await endOfTurn();
  return turns;
}

describe('a busy server', () => {
  it('accepts the connections that wait together, and not one after each turn’s work', async () => {
    expect(await turnsToAccept(50)).toBeLessThan(10);
  });

  it('goes on working while connections keep coming', async () => {
    expect(await turnsToAccept(400)).toBeGreaterThan(5);
  });
});

import { createServer } from 'node:net';
import pLimit from 'p-limit';
import { createClient } from '@/lib/client';
import type { Figure } from '../figure';
import { measureLatencies } from '../load';
import type { Round } from '../round';
import { quantile } from '../statistics';
import { urlOf } from '../systems/system';
import { plain, type Plain } from '../systems/wirings';
import { orderBodies } from '../traffic/bodies';
import { listen, LOOPBACK } from '../wire/loopback';

const RATE = 200;

/** Publishes a backlog for an endpoint whose consumer takes requests and never answers. */
async function backUp(reprise: Plain, consumerPort: number, count: number): Promise<void> {
  const token = await reprise.addMember('publisher@example.com', ['publisher']);
  const publisher = createClient({ url: urlOf(reprise.port), token });
  await reprise.api.createEndpoint({
    name: 'Hanging',
    url: `http://${LOOPBACK}:${consumerPort}/`,
    skip_probe: true,
  });
  await pLimit(64).map(Array(count).keys(), async () => {
    await publisher.publishEvent({ type: 'order.paid', payload: '{}' });
  });
}

/** A healthy endpoint's latency, before and while another one hangs with a long backlog. */
export async function* isolation(round: Round): AsyncGenerator<Figure> {
  const count = round.size(100_000, 5000);
  const label = `a hanging endpoint with ${count.toLocaleString('en')} pending`;
  const bodies = orderBodies(1024);
  const hanging = createServer((socket) => socket.on('error', () => undefined).resume()).unref();
  const port = await listen(hanging);
  yield* await round.reprise(label, plain, async (reprise): Promise<Figure[]> => {
    const measure = async (): Promise<number> =>
      quantile((await measureLatencies(reprise, bodies, RATE, round.size(20, 3))).latencies, 0.5);
    await round.warmUp(reprise, bodies);
    const alone = await measure();
    await backUp(reprise, port, count);
    return [
      { name: `Median latency at ${RATE}/s, alone`, value: alone, unit: 'ms' },
      { name: `Beside ${label}`, value: await measure(), unit: 'ms' },
    ];
  });
  hanging.close();
}

import { randomBytes } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Figure } from '../figure';
import { measureIntake } from '../load';
import type { Round } from '../round';
import type { Server } from '../systems/reprise';
import { addEndpoint, type Wired } from '../systems/wirings';
import { orderBodies } from '../traffic/bodies';
import { githubInlet, standardInlet, stripeInlet } from '../traffic/inlets';

const INLETS = { standard: standardInlet, github: githubInlet, stripe: stripeInlet };
type Scheme = keyof typeof INLETS;

/** For the jobs that follow traffic, so that one checkout's do not run in the other's turn. */
const REST_MS = 1200;

async function paused(server: Server, scheme: Scheme): Promise<Wired> {
  const secret = `whsec_${randomBytes(24).toString('base64')}`;
  const source = await server.api.createSource({ name: scheme, scheme, secret });
  const id = await addEndpoint(server, 0, { source_ids: [source.id] });
  await server.api.pauseEndpoint({ id, reason: 'Only intake is timed' });
  const routes = [{ inlet: INLETS[scheme](`/in/${source.id}`, secret), firstEndpoint: 0 }];
  return { ...server, routes, copies: 1 };
}

/**
 * Signed webhooks a second that are verified and stored, for an endpoint that is paused. A machine's speed drifts by
 * more than two checkouts differ, so they take many short turns.
 */
export async function* intake(round: Round): AsyncGenerator<Figure> {
  const bodies = orderBodies(1024);
  const count = round.size(20_000, 4000);

  for (const scheme of (Object.keys(INLETS) as Scheme[]).filter((name) => round.includes(name))) {
    yield* await round.checkouts(scheme, async (servers) => {
      const systems = await Promise.all(servers.map((server) => paused(server, scheme)));
      for (const system of systems) await measureIntake(system, bodies, count);

      const figures: Figure[] = [];
      for (let turn = 0; turn < round.size(12, 2); turn++) {
        const rates = new Map<Wired, number>();
        for (const system of turn % 2 === 0 ? systems : systems.toReversed()) {
          await sleep(REST_MS);
          const { rate, cpu, note } = await measureIntake(system, bodies, count);
          const name = system === systems[0] ? scheme : `${scheme}, the other checkout`;
          rates.set(system, rate);
          figures.push({ name, value: rate, unit: 'events/s', note });
          for (const [part, value] of cpu)
            figures.push({ name: `${name}, CPU in ${part}`, value, unit: 'µs/event' });
        }
        const [ours, other] = systems.map((system) => rates.get(system));
        if (ours && other) {
          const name = `${scheme}, against the other checkout`;
          figures.push({ name, value: (100 * ours) / other, unit: '%', target: { min: 97 } });
        }
      }
      return figures;
    });
  }
}

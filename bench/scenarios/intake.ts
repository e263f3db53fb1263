import { randomBytes } from 'node:crypto';
import type { Figure } from '../figure';
import { measureIntake } from '../load';
import type { Round } from '../round';
import { addEndpoint } from '../systems/wirings';
import { orderBodies } from '../traffic/bodies';
import { githubInlet, standardInlet, stripeInlet } from '../traffic/inlets';

const INLETS = [
  ['standard', standardInlet],
  ['github', githubInlet],
  ['stripe', stripeInlet],
] as const;

/** Signed webhooks a second that are verified and stored, for an endpoint that is paused. */
export async function* intake(round: Round): AsyncGenerator<Figure> {
  const bodies = orderBodies(1024);
  const secret = `whsec_${randomBytes(24).toString('base64')}`;

  for (const [scheme, inlet] of INLETS) {
    if (!round.includes(scheme)) continue;
    const { ours, other } = await round.checkouts(scheme, async (server) => {
      const source = await server.api.createSource({ name: scheme, scheme, secret });
      const id = await addEndpoint(server, 0, { source_ids: [source.id] });
      await server.api.pauseEndpoint({ id, reason: 'Only intake is timed' });
      const routes = [{ inlet: inlet(`/in/${source.id}`, secret), firstEndpoint: 0 }];
      const system = { ...server, routes, copies: 1 };
      await measureIntake(system, bodies, round.size(20_000, 2000));
      return measureIntake(system, bodies, round.size(80_000, 8000));
    });

    for (const [name, result] of [
      [scheme, ours],
      [`${scheme}, the other checkout`, other],
    ] as const) {
      if (!result) continue;
      yield { name, value: result.rate, unit: 'events/s', note: result.note };
      for (const [part, value] of result.cpu)
        yield { name: `${name}, CPU in ${part}`, value, unit: 'µs/event' };
    }
    if (ours && other) {
      const value = (100 * ours.rate) / other.rate;
      yield { name: `${scheme}, against the other checkout`, value, unit: '%', target: { min: 97 } };
    }
  }
}

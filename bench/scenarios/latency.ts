import type { Figure } from '../figure';
import { measureLatencies } from '../load';
import { named, type Round } from '../round';
import { quantile } from '../statistics';
import { orderBodies } from '../traffic/bodies';

const RATE = 200;
const QUANTILES = { Median: 0.5, p99: 0.99 };

/** The time from sending a 1 KB webhook to its arrival, at a steady rate, against the peer. */
export async function* latency(round: Round): AsyncGenerator<Figure> {
  const bodies = orderBodies(1024);
  const results = await round.both(`latency at ${RATE} a second`, async (system) => {
    await round.warmUp(system, bodies);
    return measureLatencies(system, bodies, RATE, round.size(30, 4));
  });

  for (const [label, share] of Object.entries(QUANTILES)) {
    for (const [system, { latencies, note }] of named(results)) {
      yield { name: `${label} at ${RATE}/s, ${system}`, value: quantile(latencies, share), unit: 'ms', note };
    }
    const { reprise, peer } = results;
    if (reprise && peer) {
      const value = quantile(reprise.latencies, share) / quantile(peer.latencies, share);
      yield { name: `${label} against the relay`, value, unit: 'x', target: { max: 1 } };
    }
  }
}

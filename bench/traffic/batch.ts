import { quantile } from '../statistics';
import { untilNone } from '../until';
import type { RawRequest } from '../wire/connection';
import type { Body } from './bodies';
import type { Inlet } from './inlets';
import { MARK_BYTES, writeMark } from './mark';

/** A way in, and the endpoints that it leads to: `copies` of them, numbered from `firstEndpoint`. */
export interface Route {
  inlet: Inlet;
  firstEndpoint: number;
}

/** Events take the bodies and the routes in turn. */
export interface BatchPlan {
  count: number;
  bodies: readonly Body[];
  routes: readonly Route[];
  copies: number;
}

function inTurn<Item>(items: readonly Item[], index: number): Item {
  const item = items[index % items.length];
  if (item === undefined) throw new Error('A batch needs a body and a route.');
  return item;
}

/** Some events: their requests, prepared ahead, and when each of their deliveries first arrived. */
export class Batch {
  readonly requests: RawRequest[];
  /** In ms, by event and then by copy. NaN until it has arrived. */
  readonly arrivals: Float64Array;
  missing: number;
  repeats = 0;

  constructor(
    batch: number,
    private readonly plan: BatchPlan,
  ) {
    this.requests = Array.from({ length: plan.count }, (_, index) =>
      inTurn(plan.routes, index).inlet(writeMark({ batch, index }), inTurn(plan.bodies, index)),
    );
    this.missing = plan.count * plan.copies;
    this.arrivals = new Float64Array(this.missing).fill(NaN);
  }

  arrive(index: number, endpoint: number, body: Buffer, now: number): void {
    const { count, bodies, routes, copies } = this.plan;
    const copy = endpoint - inTurn(routes, index).firstEndpoint;
    if (!(index < count && copy >= 0 && copy < copies)) {
      throw new Error(`Event ${index} arrived at endpoint ${endpoint}, where it does not belong.`);
    }
    if (inTurn(bodies, index).delivered.compare(body, MARK_BYTES) !== 0) {
      throw new Error(`Event ${index} arrived with other bytes: ${body.toString('utf8', 0, 200)}`);
    }
    const slot = index * copies + copy;
    if (Number.isNaN(this.arrivals[slot])) {
      this.arrivals[slot] = now;
      this.missing--;
    } else this.repeats++;
  }

  /** Gives the time of the last arrival, or fails if any delivery stays away. */
  async allArrived(): Promise<number> {
    await untilNone('acknowledged events to arrive', () => this.missing);
    return quantile(this.arrivals, 1);
  }
}

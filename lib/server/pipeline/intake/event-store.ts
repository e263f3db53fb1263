import { attemptBudget } from '@/lib/domain/delivery/ladder';
import { liveDeliveryId } from '@/lib/domain/ids';
import { newClaim } from '@/lib/server/ledger/queue/claims';
import { FIRST_ATTEMPTS } from '@/lib/server/ledger/queue/tracks';
import { type NewDelivery, storeEvents } from '@/lib/server/ledger/transitions/store';
import type { Catalog } from '@/lib/server/pipeline/catalog/catalog';
import type { HandOver, Job, Seat } from '@/lib/server/pipeline/worker/job';
import { isUnavailable } from '@/lib/server/platform/database/database-errors';
import type { Platform } from '@/lib/server/platform/platform';
import { Batcher } from '@/lib/server/platform/runtime/batcher';
import { LARGE_BYTES } from '@/lib/server/platform/sharing/sharer';
import type { Arrival } from './arrival';
import { countRepeats, type Repeat } from './count-repeats';

/** `again` means that nothing was stored: refresh the catalog and prepare the event anew. */
export type Storing = { kind: 'stored'; id: string } | Repeat;

interface Planned extends NewDelivery {
  arrival: Arrival;
  seat: Seat | null;
}

const MAX_BATCH = { maxItems: 500, maxBytes: 4 * 1024 * 1024 };
/** What a delivery's row counts for, so that a wide fan-out makes batches smaller. */
const DELIVERY_BYTES = 1024;

const isLarge = ({ event }: Arrival): boolean => event.payload_size >= LARGE_BYTES;

function jobOf({ id, endpoint_id, max_attempts, arrival }: Planned, claim: number): Job {
  return {
    delivery_id: id,
    endpoint_id,
    track: FIRST_ATTEMPTS,
    claim,
    attempts: 0,
    max_attempts,
    interruptions: 0,
    last_attempt_no: 0,
    expires_at: null,
    provenance: 'live',
    event: arrival.event,
    request: arrival.request,
    frozen: null,
  };
}

/** Stores arrivals by group commit, and hands their deliveries over. */
export class EventStore {
  private readonly arrivals = this.newBatcher({ overlapAt: 32 });
  /** Apart, so that no small event waits for a large one's statement. */
  private readonly largeArrivals = this.newBatcher({});

  private readonly repeats = new Batcher<Arrival, Repeat>({
    ...MAX_BATCH,
    write: async (arrivals) => {
      const { repeats, woken } = await countRepeats(this.platform, arrivals);
      this.handOver.wake(woken);
      return repeats;
    },
  });

  constructor(
    private readonly platform: Platform & { catalog: Catalog },
    private readonly handOver: HandOver,
  ) {}

  async add(arrival: Arrival): Promise<Storing> {
    if (isLarge(arrival)) return (await this.largeArrivals.add(arrival)) ?? this.repeats.add(arrival);
    const heldBack = this.handOver.holdBack(arrival.endpoints);
    if (heldBack) await heldBack;
    return (await this.arrivals.add(arrival)) ?? this.repeats.add(arrival);
  }

  private newBatcher(overlap: { overlapAt?: number }): Batcher<Arrival, Storing | null> {
    return new Batcher({
      ...MAX_BATCH,
      ...overlap,
      bytesOf: ({ sealed, endpoints }) => sealed.length + endpoints.length * DELIVERY_BYTES,
      mayBeOneItem: (error) => !isUnavailable(error),
      write: (batch) => this.write(batch),
    });
  }

  /** Gives null for an arrival whose key is taken. */
  private async write(batch: Arrival[]): Promise<(Storing | null)[]> {
    const { hot, catalog } = this.platform;
    const current = batch.filter((arrival) => catalog.upholds(arrival));
    const claim = newClaim();
    const planned = current.flatMap((arrival) => this.plan(arrival, claim));
    let isStored = (_: string): boolean => false;
    try {
      const { stale, left_out } = await storeEvents(hot, catalog.version, current, planned);
      const [leftOut, written] = [new Set(left_out), new Set(current)];
      isStored = (eventId) => !leftOut.has(eventId);
      return batch.map((arrival) => {
        const { id, tenant } = arrival.event;
        if (!written.has(arrival) || stale.includes(tenant)) return { kind: 'again' };
        return leftOut.has(id) ? null : { kind: 'stored', id };
      });
    } finally {
      const waiting = new Set<string>();
      for (const delivery of planned) {
        const stored = isStored(delivery.event_id);
        if (delivery.seat) delivery.seat.fill(stored ? jobOf(delivery, claim) : null);
        else if (stored && !delivery.dropped_reason) waiting.add(delivery.endpoint_id);
      }
      this.handOver.wake(waiting);
    }
  }

  private plan(arrival: Arrival, claim: number): Planned[] {
    const { event, parked, listeners } = arrival;
    const endpoints = listeners.length > 0 ? [...arrival.endpoints, ...listeners] : arrival.endpoints;
    // Lanes share a large payload that they read from the queue, where each would pay in full for a seat.
    const mayHandOver = !parked && !(isLarge(arrival) && endpoints.length > 1);
    return endpoints.map((endpoint, index) => {
      // Whether an ordered delivery may go is for a claim to find out.
      const in_line = endpoint.ordering !== 'none';
      const seat =
        mayHandOver && !in_line ? this.handOver.reserve(endpoint, claim, event.payload_size) : null;
      return {
        id: liveDeliveryId(event.id, index + 1),
        event_id: event.id,
        endpoint_id: endpoint.id,
        received_at: event.received_at,
        tenant: event.tenant,
        source_id: event.source_id,
        type: event.type,
        max_attempts: attemptBudget(endpoint.retry_schedule),
        dropped_reason: parked,
        size: event.payload_size,
        claim: seat ? claim : null,
        in_line,
        unfiltered: endpoint.status === 'unreadable',
        arrival,
        seat,
      };
    });
  }
}

import type { EventEmitter } from 'node:events';
import type { StrangerTally } from './audit/stranger-tally';
import type { Catalog } from './catalog/catalog';
import type { EventStore } from './intake/event-store';
import type { RefusedStore } from './intake/refused-store';
import type { Sender } from './outbound/sender';
import type { Sandbox } from './outbound/transform/types';
import type { Platform } from './platform/platform';
import type { Settlement } from './queue/settlement';

/** What happens on this thread, for metrics. */
export interface TelemetryEvents {
  attempt: [Settlement];
  /** A webhook or a published event was answered with this status, after so many milliseconds. */
  arrival: [status: number, durationMs: number];
}

/** What a worker needs. */
export interface CoreServices extends Platform {
  catalog: Catalog;
  sender: Sender;
  sandbox: Sandbox;
  strangers: StrangerTally;
  telemetry: EventEmitter<TelemetryEvents>;
}

/** Everything that a use case can reach. There is one set for each thread, and they share only the database. */
export interface Services extends CoreServices {
  eventStore: EventStore;
  refusedStore: RefusedStore;
}

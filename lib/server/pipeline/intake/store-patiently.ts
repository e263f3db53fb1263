import { sqlState } from '@/lib/server/platform/database/database-errors';
import { rideOut } from '@/lib/server/platform/database/ride-out';
import type { Arrival } from './arrival';
import type { IntakeServices } from './intake-services';
import { type Acknowledgement, storeArrival } from './store-arrival';

const UNIQUE_VIOLATION = '23505';

// The lock makes this a write, so it returns only once what it saw has reached a synchronous replica too.
const IS_STORED = `SELECT FROM events WHERE id = $1 AND signature_result NOT IN ('invalid', 'expired') FOR KEY SHARE`;

/**
 * `storeArrival`, through a few seconds without the database. A write whose answer was lost may have been committed,
 * or may yet be, so `prepare` is given the id of its first arrival to use again: the primary key lets only one in.
 */
export function storePatiently<Skipped extends null>(
  services: IntakeServices,
  prepare: (id: string | undefined) => Promise<Arrival | Skipped>,
): Promise<Acknowledgement | Skipped> {
  let id: string | undefined;
  const prepareUnderOneId = async (): Promise<Arrival | Skipped> => {
    const arrival = await prepare(id);
    id ??= arrival?.event.id;
    return arrival;
  };
  const findStored = async (): Promise<Acknowledgement | null> =>
    id && (await services.hot.query(IS_STORED, [id])).rowCount ? { id, duplicate: false } : null;

  async function storeAgain(): Promise<Acknowledgement | Skipped> {
    try {
      const stored = (await findStored()) ?? (await storeArrival(services, prepareUnderOneId));
      return stored && stored.id === id ? { id, duplicate: false } : stored;
    } catch (error) {
      const stored = sqlState(error) === UNIQUE_VIOLATION && (await findStored());
      if (stored) return stored;
      throw error;
    }
  }

  return rideOut(() => (id ? storeAgain() : storeArrival(services, prepareUnderOneId)));
}

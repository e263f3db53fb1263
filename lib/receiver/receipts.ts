import type { DeliveryFacts } from '@/lib/schemes/reprise-headers';
import { inTransaction, type Pool, type Queryable } from './database';

const MIN_DAYS = 7;
/** Three times as long as Reprise keeps payloads by default, so any event that can be rebuilt has its receipt. */
const DEFAULT_DAYS = 90;
const PRUNE_BATCH = 10_000;

export async function installReceipts(pool: Pool): Promise<void> {
  await inTransaction(pool, async (db) => {
    // IF NOT EXISTS alone fails when two instances start together.
    await db.query(`SELECT pg_advisory_xact_lock(hashtext('reprise_receipts'))`);
    const { rows } = await db.query(`SELECT 1 WHERE to_regclass('reprise_receipts') IS NOT NULL`);
    if (rows.length > 0) return;
    await db.query(`
      CREATE TABLE IF NOT EXISTS reprise_receipts (
        consumer    text NOT NULL,
        event_id    text NOT NULL,
        delivery_id text COLLATE "C" NOT NULL,
        deferred    boolean NOT NULL DEFAULT false,
        handled_at  timestamptz NOT NULL DEFAULT now(),
        PRIMARY KEY (consumer, event_id)
      )`);
    await db.query(
      `CREATE INDEX IF NOT EXISTS reprise_receipts_age ON reprise_receipts (consumer, handled_at)`,
    );
  });
}

export async function checkReceipts(db: Queryable): Promise<void> {
  await db.query('SELECT FROM reprise_receipts LIMIT 0');
}

/**
 * `first`: the event is new. `again`: a rebuild or redrive of a known event. `repeat`: nothing is left to do.
 * `deferred`: nothing is left to do, and the outcome is another's to report.
 */
export type Turn = 'first' | 'again' | 'repeat' | 'deferred';

/** Concurrent deliveries of one event queue up here, on the primary key, until the one ahead has committed. */
export async function takeReceipt(db: Queryable, consumer: string, facts: DeliveryFacts): Promise<Turn> {
  const key = [consumer, facts.event_id];
  const inserted = await db.query(
    `INSERT INTO reprise_receipts (consumer, event_id, delivery_id) VALUES ($1, $2, $3)
     ON CONFLICT DO NOTHING RETURNING 1`,
    [...key, facts.delivery_id],
  );
  if (inserted.rows.length > 0) return 'first';

  // Each rebuild or redrive of an event has a greater delivery id than the last. Provenance alone would
  // miss a rebuild that failed and came back by another kind of recovery.
  const renewed = await db.query(
    `UPDATE reprise_receipts SET delivery_id = greatest(delivery_id, $3), deferred = false, handled_at = now()
     WHERE consumer = $1 AND event_id = $2 AND ($4 = 'rebuild' OR ($4 <> 'live' AND delivery_id < $3))
     RETURNING 1`,
    [...key, facts.delivery_id, facts.provenance],
  );
  if (renewed.rows.length > 0) return 'again';

  const deferred = await db.query(
    'SELECT 1 FROM reprise_receipts WHERE consumer = $1 AND event_id = $2 AND delivery_id = $3 AND deferred',
    [...key, facts.delivery_id],
  );
  return deferred.rows.length > 0 ? 'deferred' : 'repeat';
}

export async function deferReceipt(db: Queryable, consumer: string, eventId: string): Promise<void> {
  await db.query('UPDATE reprise_receipts SET deferred = true WHERE consumer = $1 AND event_id = $2', [
    consumer,
    eventId,
  ]);
}

export async function pruneReceipts(db: Queryable, consumer: string, days = DEFAULT_DAYS): Promise<number> {
  if (!(days >= MIN_DAYS)) throw new RangeError(`Receipts must be kept for at least ${MIN_DAYS} days.`);
  let total = 0;
  for (;;) {
    const { rows } = await db.query(
      `DELETE FROM reprise_receipts WHERE consumer = $1 AND event_id = ANY (ARRAY(
         SELECT event_id FROM reprise_receipts
         WHERE consumer = $1 AND handled_at < now() - $2 * interval '24 hours'
         LIMIT ${PRUNE_BATCH} FOR UPDATE SKIP LOCKED
       )) RETURNING 1`,
      [consumer, days],
    );
    total += rows.length;
    if (rows.length < PRUNE_BATCH) return total;
  }
}

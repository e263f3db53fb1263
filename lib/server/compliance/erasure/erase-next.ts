import type { ErasureTally } from '@/lib/contracts/erasure';
import { firstIdAt } from '@/lib/domain/ids';
import { INCIDENTS_OF_EVENT, useIndexes } from '@/lib/server/compliance/retention/keepers';
import { lockEvents } from '@/lib/server/compliance/retention/lock-events';
import { type Queries, type Sql, sql } from '@/lib/server/platform/database/database';
import { later } from '@/lib/util/time';
import { eraseEvents, type Erasing } from './erase-events';
import { readOn } from './find-elsewhere';
import { hasValue, type Order } from './order';
import { addReach, reachOf } from './tally';

export interface Progress {
  before_id: string | null;
  waiting_ids: string[];
  tally: ErasureTally;
}

export const BATCH = 500;

/** Every event that an erasure covers has a lower id. */
export const endOf = ({ requested_at }: Order): string => firstIdAt(later(new Date(requested_at), 1));

const covers = (order: Order): Sql => sql`${hasValue(order)} AND e.id < ${endOf(order)}::uuid`;

async function idsOf(tx: Queries, query: Sql): Promise<string[]> {
  return (await tx.$queryRaw<{ id: string }[]>(query)).map(({ id }) => id);
}

/** Erases those that no legal hold keeps, and counts all. Null when they have to be sealed first. */
export async function eraseFound(
  tx: Queries,
  erasing: Erasing,
  found: readonly string[],
  before: Progress,
): Promise<{ progress: Progress; erased: string[] } | null> {
  if (found.length === 0) return { progress: before, erased: [] };
  const { ids, unsealed } = await lockEvents(tx, found);
  if (unsealed.length > 0) return null;
  const tally = (await reachOf(tx, ids)).reduce(addReach, before.tally);
  const erased = await idsOf(
    tx,
    sql`SELECT e.id FROM unnest(${ids}::uuid[]) AS e(id) ${INCIDENTS_OF_EVENT} WHERE held_by IS NULL`,
  );
  const waiting_ids = [...before.waiting_ids, ...(await eraseEvents(tx, erasing, erased))];
  return { progress: { ...before, waiting_ids, tally }, erased };
}

/** Newest first, since those are the ones that are pending. Null when the batch has to be sealed first. */
export async function eraseNextBatch(
  tx: Queries,
  erasing: Erasing,
  order: Order,
  progress: Progress,
): Promise<Progress | null> {
  await useIndexes(tx);
  // The tenant is picked out afterwards: events have no index on it, and a small one must not make a long query.
  const page = await tx.$queryRaw<{ id: string; tenant: string }[]>`
    SELECT id, tenant FROM events e WHERE ${covers(order)} AND id < ${progress.before_id}::uuid ORDER BY id DESC LIMIT ${BATCH}`;
  const next = { ...progress, before_id: page[BATCH - 1]?.id ?? null };
  const found = page.filter(({ tenant }) => tenant === order.tenant).map(({ id }) => id);
  return (await eraseFound(tx, erasing, found, next))?.progress ?? null;
}

/** The same for the next piece of what only reading finds. It moves the order on too. */
export async function eraseNextRead(
  tx: Queries,
  erasing: Erasing,
  { scan, ...order }: Order & Required<Pick<Order, 'scan'>>,
  before: Progress,
): Promise<{ progress: Progress; order: Order } | null> {
  await useIndexes(tx);
  const { reading, atPath, elsewhere } = await readOn(tx, erasing.keyring, order, scan.value, scan);
  const done = await eraseFound(
    tx,
    erasing,
    order.include_elsewhere ? [...atPath, ...elsewhere] : atPath,
    before,
  );
  if (!done) return null;
  const erased_ids = [...scan.erased_ids, ...done.erased];
  return { progress: done.progress, order: { ...order, scan: { ...scan, ...reading, erased_ids } } };
}

/** Goes over the events that a worker held. They are counted already, and the order must still cover them. */
export async function eraseWaiting(
  tx: Queries,
  erasing: Erasing,
  order: Order,
  progress: Progress,
): Promise<Progress> {
  await useIndexes(tx);
  const waiting = new Set(progress.waiting_ids);
  const read = order.scan?.erased_ids.filter((id) => waiting.has(id)) ?? [];
  const ids = await idsOf(
    tx,
    sql`SELECT id FROM events e WHERE id = ANY(${progress.waiting_ids}::uuid[]) AND tenant = ${order.tenant}
          AND (${covers(order)} OR id = ANY(${read}::uuid[]))`,
  );
  await lockEvents(tx, ids);
  return { ...progress, waiting_ids: await eraseEvents(tx, erasing, ids) };
}

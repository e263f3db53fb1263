import {
  BLOCK_SIZE,
  blockOf,
  isExpected,
  isSameRecord,
  leafAt,
  MARK,
  type SealedTable,
  slotOf,
} from '@/lib/domain/compliance/seals';
import { type Queries, sql, uuidArray } from '@/lib/server/platform/database/database';
import type { Keyring } from '@/lib/server/platform/crypto/keyring';
import { type HistoryRecord, readRecords } from './fingerprints';
import { isAuthentic, lockSeals, signSeal } from './seal-rows';

const ID_COLUMN = { events: sql`r.id`, attempts: sql`r.delivery_id` };

/** These events, or the attempts of these deliveries. */
export function recordsToMark(
  keyring: Keyring,
  tx: Queries,
  table: SealedTable,
  ids: readonly string[],
): Promise<HistoryRecord[]> {
  return readRecords(keyring, tx, table, sql`${ID_COLUMN[table]} = ANY(${uuidArray(ids)})`, 'marking');
}

export interface Marking {
  table: SealedTable;
  /** As they were read before the change. */
  records: readonly HistoryRecord[];
  markOf: (record: HistoryRecord) => number;
}

/**
 * Makes a purge or an erasure lawful, in its own transaction, by signing it into the seals. A record that had been
 * tampered with gets no mark, so giving it a shorter retention class does not get it lawfully purged.
 */
export async function markRecords(
  keyring: Keyring,
  tx: Queries,
  { table, records, markOf }: Marking,
): Promise<void> {
  if (records.length === 0) return;
  await lockSeals(tx);
  const blocks = [...new Set(records.map(({ seq }) => blockOf(seq)))];
  const found = await tx.seal.findMany({ where: { table_name: table, block: { in: blocks } } });
  const seals = new Map(found.filter((seal) => isAuthentic(keyring, seal)).map((seal) => [seal.block, seal]));
  for (const record of records) {
    const seal = seals.get(blockOf(record.seq));
    const slot = slotOf(record.seq);
    const mark = seal?.marks[slot] ?? 0;
    if (seal && mark & MARK.stored && isSameRecord(record, leafAt(table, seal.leaves, slot)))
      seal.marks[slot] = mark | markOf(record);
  }
  for (const seal of seals.values()) {
    const isSpent = seal.filled === BLOCK_SIZE && !seal.marks.some(isExpected);
    const change = isSpent ? { marks: new Uint8Array(), leaves: new Uint8Array() } : { marks: seal.marks };
    const { key_id, signature } = signSeal(keyring, { ...seal, ...change });
    await tx.seal.updateMany({
      where: { table_name: table, block: seal.block },
      data: { ...change, key_id, signature },
    });
  }
}

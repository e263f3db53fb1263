import { GENESIS_HASH } from '@/lib/domain/access/audit-chain';
import { BLOCK_SIZE, inconsistency, type SealedTable } from '@/lib/domain/compliance/seals';
import { sql } from '@/lib/server/platform/database/database';
import type { Seal } from '@/lib/server/platform/generated/client';
import { type HistoryRecord, nameOf, packedRecords, readRecords, unpackRecords } from './fingerprints';
import { isAuthentic, lastDrawn, newestSeal, throughOf } from './seal-rows';
import { noteDifference, type Verifying, verifyRecords } from './verify-records';

export interface TableCheck {
  /** Records that were compared with their seals. */
  sealed: number;
  unsealed: number;
}

interface Block {
  seal: Seal | null;
  /** The hash that the audit entry which the seal names has now. */
  audit_hash_now: string | null;
  records: HistoryRecord[];
}

type Row = (Seal | { block: null }) & Pick<Block, 'audit_hash_now'> & { packed: string | null };

/** One statement, and so one snapshot: a purge commits its deletions together with their marks. */
async function readBlock({ db, keyring }: Verifying, table: SealedTable, block: number): Promise<Block> {
  const inBlock = sql`r.seq > ${block * BLOCK_SIZE}::bigint AND r.seq <= ${(block + 1) * BLOCK_SIZE}::bigint`;
  const [row] = await db.$queryRaw<Row[]>`
    SELECT s.*, (SELECT hash FROM audit_entries WHERE seq = s.audit_seq) AS audit_hash_now,
           ${packedRecords(table, inBlock, 'verifying')} AS packed
    FROM (SELECT) one LEFT JOIN seals s ON s.table_name = ${table}::sealed_table AND s.block = ${block}`;
  return {
    seal: row && row.block !== null ? row : null,
    audit_hash_now: row?.audit_hash_now ?? null,
    records: unpackRecords(keyring, table, row?.packed ?? null, 'verifying'),
  };
}

/** Checks every seal of a table, and every record against its seal. It takes no lock. */
export async function verifyTable(verifying: Verifying, table: SealedTable): Promise<TableCheck> {
  const { db, keyring, faults } = verifying;
  const sealedThrough = throughOf(await newestSeal(db, table));
  const end = Math.max(sealedThrough, await lastDrawn(db, table));
  const check = { sealed: 0, unsealed: 0 };
  // Null when it is not known, or the seal before was still growing when it was read.
  let previous: string | null = GENESIS_HASH;
  let auditDiffers = false;

  for (let block = 0; block * BLOCK_SIZE < end; block++) {
    const { seal, records, audit_hash_now } = await readBlock(verifying, table, block);
    const subject = `the seal of ${table} ${block * BLOCK_SIZE + 1} to ${(block + 1) * BLOCK_SIZE}`;
    const expected = previous;
    previous = null;
    if (seal ? !isAuthentic(keyring, seal) : block * BLOCK_SIZE < sealedThrough) {
      faults.add('broken', subject, seal ? 'it was changed: its signature does not fit' : 'it is missing');
      continue;
    }
    const unsealed = records.filter(({ seq }) => seq > throughOf(seal));
    for (const record of unsealed) {
      const difference = inconsistency(record, 0);
      if (difference) noteDifference(faults, table, record, difference);
    }
    check.unsealed += unsealed.length;
    if (!seal) continue;

    if (expected !== null && seal.previous !== expected)
      faults.add('broken', subject, 'it does not follow from the seal before it');
    if (seal.filled === BLOCK_SIZE) previous = seal.digest;
    else if (throughOf(seal) < sealedThrough)
      faults.add('broken', subject, 'it was replaced by an earlier, shorter one');
    if (!auditDiffers && (audit_hash_now ?? GENESIS_HASH) !== seal.audit_hash) {
      auditDiffers = true;
      faults.add(
        'broken',
        `audit entry ${seal.audit_seq}`,
        `it is not the one that ${subject} names: the trail was rewritten or shortened`,
      );
    }
    await verifyRecords(
      verifying,
      seal,
      records.filter(({ seq }) => seq <= throughOf(seal)),
    );
    check.sealed += records.length - unsealed.length;
  }

  const neverDrawn = sql`r.seq < 1 OR r.seq > (SELECT coalesce(pg_sequence_last_value(${`${table}_seq_seq`}::regclass), 0))`;
  for (const record of await readRecords(keyring, db, table, neverDrawn))
    faults.add('inserted', nameOf(table, record), 'it was inserted with a number that was never given out');
  return check;
}

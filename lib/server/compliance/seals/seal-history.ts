import { GENESIS_HASH } from '@/lib/domain/access/audit-chain';
import {
  BLOCK_SIZE,
  blockOf,
  chainDigest,
  FACT,
  LEAF_BYTES,
  MARK,
  SEALED_TABLES,
  type SealedTable,
  slotOf,
} from '@/lib/domain/compliance/seals';
import { chainHead } from '@/lib/server/access/audit/verify-chain';
import { type Queries, sql, transaction } from '@/lib/server/platform/database/database';
import type { Seal } from '@/lib/server/platform/generated/client';
import type { Keyring } from '@/lib/server/platform/crypto/keyring';
import type { Platform } from '@/lib/server/platform/platform';
import { settledSeq } from '@/lib/server/platform/database/settled-seq';
import { type HistoryRecord, readRecords } from './fingerprints';
import { isAuthentic, lastDrawn, lockSeals, newestSeal, signSeal, throughOf } from './seal-rows';

type Start = Pick<Seal, 'block' | 'filled' | 'previous' | 'leaves' | 'marks'>;

/** Enough for a second or two at full speed, so that a run is one transaction. */
const BLOCKS_AT_ONCE = 8;

const EMPTY = { filled: 0, leaves: new Uint8Array(), marks: new Uint8Array() };

const following = ({ block, digest }: Seal): Start => ({ ...EMPTY, block: block + 1, previous: digest });

/** The newest seal while it has room. One that was tampered with is left as it is, for `audit verify` to name. */
async function sealToExtend(keyring: Keyring, tx: Queries, table_name: SealedTable): Promise<Start> {
  const newest = await tx.seal.findFirst({ where: { table_name }, orderBy: { block: 'desc' } });
  if (!newest) return { ...EMPTY, block: 0, previous: GENESIS_HASH };
  const isOpen = newest.filled < BLOCK_SIZE && isAuthentic(keyring, newest);
  return isOpen ? newest : following(newest);
}

/** `start` with these records added, which have its next numbers up to `through`. */
function withRecords(
  table: SealedTable,
  start: Start,
  records: HistoryRecord[],
  through: number,
): Start & Pick<Seal, 'digest'> {
  const { block, previous } = start;
  const filled = Math.min(through - block * BLOCK_SIZE, BLOCK_SIZE);
  const leaves = Buffer.concat([start.leaves], filled * LEAF_BYTES[table]);
  const marks = Buffer.concat([start.marks], filled);
  for (const { seq, leaf, facts } of records) {
    if (blockOf(seq) !== block) continue;
    leaves.set(leaf, slotOf(seq) * leaf.length);
    marks[slotOf(seq)] = MARK.stored | (facts & FACT.refused ? MARK.refused : 0);
  }
  return { block, filled, leaves, marks, previous, digest: chainDigest(previous, leaves) };
}

/** Seals towards `settled`, and gives the number that it reached. */
async function extend(
  { keyring, clock }: Platform,
  tx: Queries,
  table_name: SealedTable,
  settled: number,
): Promise<number> {
  await lockSeals(tx);
  const first = await sealToExtend(keyring, tx, table_name);
  const after = throughOf(first);
  if (after >= settled) return after;

  const through = Math.min(settled, (first.block + BLOCKS_AT_ONCE) * BLOCK_SIZE);
  const records = await readRecords(
    keyring,
    tx,
    table_name,
    sql`r.seq > ${after}::bigint AND r.seq <= ${through}::bigint`,
  );
  const audit = await chainHead(tx);
  const shared = { table_name, audit_seq: audit.seq, audit_hash: audit.hash, sealed_at: clock.now() };
  const seals: Seal[] = [];
  for (let start = first; throughOf(start) < through;) {
    const seal = signSeal(keyring, { ...withRecords(table_name, start, records, through), ...shared });
    seals.push(seal);
    start = following(seal);
  }
  await tx.seal.deleteMany({ where: { table_name, block: first.block } });
  await tx.seal.createMany({ data: seals });
  return through;
}

/** Seals what has been stored so far, and gives the number that it reached. */
export async function sealTable(
  platform: Platform,
  table: SealedTable,
  stopping?: AbortSignal,
): Promise<number> {
  const { db } = platform;
  let through = throughOf(await newestSeal(db, table));
  if (through >= (await lastDrawn(db, table))) return through;
  const settled = Number((await settledSeq(db, table)) ?? 0);
  while (through < settled && !stopping?.aborted)
    through = await transaction(db, (tx) => extend(platform, tx, table, settled));
  return through;
}

export async function sealHistory(platform: Platform, stopping?: AbortSignal): Promise<void> {
  for (const table of SEALED_TABLES) await sealTable(platform, table, stopping);
}

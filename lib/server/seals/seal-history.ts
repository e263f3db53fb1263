import { GENESIS_HASH } from '@/lib/domain/audit-chain';
import {
  BLOCK_SIZE,
  chainDigest,
  FACT,
  LEAF_BYTES,
  MARK,
  SEALED_TABLES,
  type SealedTable,
  slotOf,
} from '@/lib/domain/seals';
import { chainHead } from '@/lib/server/audit/verify-chain';
import { type Queries, sql, transaction } from '@/lib/server/platform/database';
import type { Seal } from '@/lib/server/platform/generated/client';
import type { Platform } from '@/lib/server/platform/platform';
import { settledSeq } from '@/lib/server/platform/settled-seq';
import { readRecords } from './fingerprints';
import { isAuthentic, lastDrawn, lockSeals, newestSeal, signSeal, throughOf } from './seal-rows';
import { signatureCheck } from './signed-document';

type Start = Pick<Seal, 'block' | 'filled' | 'previous' | 'leaves' | 'marks'>;

const EMPTY = { filled: 0, leaves: new Uint8Array(), marks: new Uint8Array() };

/** The newest seal while it has room. One that was tampered with is left as it is, for `audit verify` to name. */
async function sealToExtend({ keyring }: Platform, tx: Queries, table_name: SealedTable): Promise<Start> {
  const newest = await tx.seal.findFirst({ where: { table_name }, orderBy: { block: 'desc' } });
  if (!newest) return { ...EMPTY, block: 0, previous: GENESIS_HASH };
  const isOpen = newest.filled < BLOCK_SIZE && isAuthentic(newest, signatureCheck(keyring));
  return isOpen ? newest : { ...EMPTY, block: newest.block + 1, previous: newest.digest };
}

/** Seals up to `settled` or the end of one block, and gives the number that it reached. */
async function extend(
  platform: Platform,
  tx: Queries,
  table_name: SealedTable,
  settled: number,
): Promise<number> {
  const { keyring, clock } = platform;
  await lockSeals(tx);
  const start = await sealToExtend(platform, tx, table_name);
  const { block, previous } = start;
  const after = throughOf(start);
  if (after >= settled) return after;

  const filled = Math.min(settled - block * BLOCK_SIZE, BLOCK_SIZE);
  const through = throughOf({ block, filled });
  const leaves = Buffer.concat([start.leaves], filled * LEAF_BYTES[table_name]);
  const marks = Buffer.concat([start.marks], filled);
  const added = sql`r.seq > ${after}::bigint AND r.seq <= ${through}::bigint`;
  for (const { seq, leaf, facts } of await readRecords(keyring, tx, table_name, added)) {
    leaves.set(leaf, slotOf(seq) * leaf.length);
    marks[slotOf(seq)] = MARK.stored | (facts & FACT.refused ? MARK.refused : 0);
  }
  const audit = await chainHead(tx);
  const seal = signSeal(keyring, {
    ...{ table_name, block, filled, leaves, marks, previous },
    digest: chainDigest(previous, leaves),
    audit_seq: audit.seq,
    audit_hash: audit.hash,
    sealed_at: clock.now(),
  });
  await tx.seal.upsert({
    where: { table_name_block: { table_name, block } },
    create: seal,
    update: seal,
    select: { block: true },
  });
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

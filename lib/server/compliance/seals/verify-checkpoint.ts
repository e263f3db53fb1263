import type { Checkpoint } from '@/lib/contracts/seals';
import {
  blockOf,
  chainDigest,
  LEAF_BYTES,
  SEALED_TABLES,
  type SealedTable,
  slotOf,
} from '@/lib/domain/compliance/seals';
import { acrossTenants } from '@/lib/server/access/actors/visible-to';
import type { Queries } from '@/lib/server/platform/database/database';
import { throughOf } from './seal-rows';
import { isSigned } from './signed-document';
import type { Verifying } from './verify-records';

async function auditProblem(db: Queries, { seq, hash }: Checkpoint['audit']): Promise<string | null> {
  if (seq === 0) return null;
  const entry = await acrossTenants(db).auditEntry.findUnique({ where: { seq }, select: { hash: true } });
  if (!entry) return `the audit trail was shortened: it had reached entry ${seq}`;
  return entry.hash === hash ? null : `the audit trail was rewritten at or before entry ${seq}`;
}

async function sealsProblem(
  db: Queries,
  table_name: SealedTable,
  then: Checkpoint[SealedTable],
): Promise<string | null> {
  const { through, previous, digest } = then;
  if (through === 0) return null;
  const seal = await db.seal.findUnique({
    where: { table_name_block: { table_name, block: blockOf(through) } },
  });
  if (!seal || throughOf(seal) < through)
    return `the seals of ${table_name} were shortened: they had reached number ${through}`;
  // Once a block's records have all been purged, only the blocks before it can be compared.
  const leavesThen = seal.leaves.subarray(0, (slotOf(through) + 1) * LEAF_BYTES[table_name]);
  const isSame =
    seal.previous === previous && (seal.marks.length === 0 || chainDigest(previous, leavesThen) === digest);
  return isSame ? null : `the ${table_name} were rewritten and sealed again, at or before number ${through}`;
}

/** How today's chains differ from those that a checkpoint saw. */
export async function checkpointProblems(
  { db, keyring }: Verifying,
  checkpoint: Checkpoint,
): Promise<string[]> {
  if (!isSigned(keyring, checkpoint)) return ["its signature does not fit any of this installation's keys"];
  const problems = [await auditProblem(db, checkpoint.audit)];
  for (const table of SEALED_TABLES) problems.push(await sealsProblem(db, table, checkpoint[table]));
  return problems.filter((problem) => problem !== null);
}

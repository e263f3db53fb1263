import { type Checkpoint, checkpoint as checkpointSchema } from '@/lib/contracts/seals';
import { acrossTenants } from '@/lib/server/access/actors/visible-to';
import { verifyChain } from '@/lib/server/access/audit/verify-chain';
import type { Platform } from '@/lib/server/platform/platform';
import { CHECKPOINT_ACTION } from './checkpoints';
import { type Fault, Faults } from './faults';
import { checkpointProblems } from './verify-checkpoint';
import { verifyPayloads } from './verify-payloads';
import type { Verifying } from './verify-records';
import { type TableCheck, verifyTable } from './verify-table';

export interface VerifyOptions {
  /** Ones that were kept elsewhere. */
  checkpoints?: readonly Checkpoint[];
  /** Also decrypt every payload. */
  payloads?: boolean;
}

export interface Verification {
  ok: boolean;
  /** The audit trail's length and last hash, as far as it is right. */
  entries: number;
  hash: string;
  events: TableCheck;
  attempts: TableCheck;
  checkpoints: { on_chain: number; given: number };
  payloads: number | null;
  fault_count: number;
  /** The first hundred. */
  faults: Fault[];
}

/** Stops at the first that fails, since every later one would repeat it. */
async function verifyRecordedCheckpoints(verifying: Verifying): Promise<number> {
  const { db, faults } = verifying;
  const entries = await acrossTenants(db).auditEntry.findMany({
    where: { action: CHECKPOINT_ACTION },
    select: { seq: true, details: true },
    orderBy: { seq: 'asc' },
  });
  for (const { seq, details } of entries) {
    const { data } = checkpointSchema.safeParse(details);
    const problems = data ? await checkpointProblems(verifying, data) : ['it is not a checkpoint'];
    for (const problem of problems) faults.add('broken', `the checkpoint in audit entry ${seq}`, problem);
    if (problems.length > 0) break;
  }
  return entries.length;
}

/** Checks the audit chain, the seals and every event and attempt. It only reads, so Reprise may be running. */
export async function verifyHistory(
  { db, keyring }: Pick<Platform, 'db' | 'keyring'>,
  { checkpoints = [], payloads = false }: VerifyOptions = {},
): Promise<Verification> {
  const faults = new Faults();
  const verifying = { db, keyring, faults };
  const { head, fault } = await verifyChain(db);
  if (fault) faults.add('broken', `audit entry ${fault.seq}`, fault.problem);
  for (const checkpoint of checkpoints) {
    for (const problem of await checkpointProblems(verifying, checkpoint))
      faults.add('broken', `the checkpoint of ${checkpoint.at}`, problem);
  }
  const checked = {
    checkpoints: {
      on_chain: await verifyRecordedCheckpoints(verifying),
      given: checkpoints.length,
    },
    events: await verifyTable(verifying, 'events'),
    attempts: await verifyTable(verifying, 'attempts'),
    payloads: payloads ? await verifyPayloads(verifying) : null,
  };
  const found = { fault_count: faults.count, faults: faults.listed };
  return { ok: faults.count === 0, entries: head.seq, hash: head.hash, ...checked, ...found };
}

import { BLOCK_SIZE, chainDigest, type SealedTable } from '@/lib/domain/compliance/seals';
import { lock, type Queries } from '@/lib/server/platform/database/database';
import { sha256, toHex } from '@/lib/server/platform/crypto/digests';
import type { Seal } from '@/lib/server/platform/generated/client';
import type { Keyring } from '@/lib/server/platform/crypto/keyring';
import { isSigned, type Signature, signDocument, type Statement } from './signed-document';

export type UnsignedSeal = Omit<Seal, keyof Signature>;

/** Whoever writes a seal holds this. Take it after the rows of history, and before the audit chain's lock. */
export const lockSeals = (tx: Queries): Promise<void> => lock(tx, 'seals');

function statementOf(seal: UnsignedSeal): Statement {
  const { table_name, block, filled, previous, digest, audit_seq, audit_hash } = seal;
  const facts = { table_name, block, filled, previous, digest, audit_seq, audit_hash };
  const derived = { marks: toHex(sha256(seal.marks)), sealed_at: seal.sealed_at.getTime() };
  return { document: 'reprise.seal.v1', ...facts, ...derived };
}

/** A seal that is not authentic must never be signed again: that would make the tampering lawful. */
export function isAuthentic(keyring: Keyring, seal: Seal): boolean {
  const { key_id, signature, marks, leaves, previous, digest } = seal;
  const isEmptied = marks.length === 0;
  return (
    isSigned(keyring, { ...statementOf(seal), key_id, signature }) &&
    (isEmptied ? leaves.length === 0 : chainDigest(previous, leaves) === digest)
  );
}

export function signSeal(keyring: Keyring, seal: UnsignedSeal): Seal {
  const { key_id, signature } = signDocument(keyring, statementOf(seal));
  return { ...seal, key_id, signature };
}

export const throughOf = (seal: Pick<Seal, 'block' | 'filled'> | null): number =>
  seal ? seal.block * BLOCK_SIZE + seal.filled : 0;

export type SealHead = Pick<Seal, 'block' | 'filled' | 'previous' | 'digest' | 'sealed_at'>;

export function newestSeal(db: Queries, table_name: SealedTable): Promise<SealHead | null> {
  return db.seal.findFirst({
    where: { table_name },
    orderBy: { block: 'desc' },
    select: { block: true, filled: true, previous: true, digest: true, sealed_at: true },
  });
}

/** The last number that a record of this table has drawn. */
export async function lastDrawn(db: Queries, table: SealedTable): Promise<number> {
  const [row] = await db.$queryRaw<{ last: number | null }[]>`
    SELECT pg_sequence_last_value(${`${table}_seq_seq`}::regclass)::float8 AS last`;
  return row?.last ?? 0;
}

import canonicalize from 'canonicalize';
import { isSignedBy, signWithCurrentKey } from '@/lib/server/platform/crypto/signing-key';
import type { Keyring } from '@/lib/server/platform/crypto/keyring';

export interface Signature {
  key_id: string;
  signature: string;
}

/** `document` names its kind, so that a signature on one kind never fits another. */
export interface Statement {
  document: string;
}

const bytesOf = (statement: Statement): Buffer => Buffer.from(canonicalize(statement) ?? '');

export function signDocument<T extends Statement>(keyring: Keyring, statement: T): T & Signature {
  const { key_id, signature } = signWithCurrentKey(keyring, bytesOf(statement));
  return { ...statement, key_id, signature: signature.toString('base64') };
}

/** The public keys come from the keyring, so nobody without the master key can add one. */
export function isSigned(
  keyring: Keyring,
  { key_id, signature, ...statement }: Statement & Signature,
): boolean {
  return isSignedBy(keyring, key_id, bytesOf(statement), Buffer.from(signature, 'base64'));
}

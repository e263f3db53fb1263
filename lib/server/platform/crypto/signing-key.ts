import { createPrivateKey, createPublicKey, type KeyObject, sign, verify } from 'node:crypto';
import { publicKeyId } from '@/lib/domain/compliance/public-key-id';
import type { Keyring } from './keyring';

/** What comes before the 32-byte seed in an Ed25519 private key's PKCS #8 form (RFC 8410, section 7). */
const PKCS8_PREFIX = Buffer.from('302e020100300506032b657004220420', 'hex');

export interface PublicKey {
  key_id: string;
  pem: string;
  /** It signs nothing new, and still checks what it signed. */
  retired: boolean;
  created_at: Date;
}

interface KeyPair {
  privateKey: KeyObject;
  publicKey: KeyObject;
  described: Pick<PublicKey, 'key_id' | 'pem'>;
}

/** Reading or writing out a key takes longer than signing with it. */
const pairs = new WeakMap<KeyObject, KeyPair>();

function pairOf(seed: KeyObject): KeyPair {
  const known = pairs.get(seed);
  if (known) return known;
  const key = Buffer.concat([PKCS8_PREFIX, seed.export()]);
  const privateKey = createPrivateKey({ key, format: 'der', type: 'pkcs8' });
  const publicKey = createPublicKey(privateKey);
  const pem = publicKey.export({ format: 'pem', type: 'spki' }).toString();
  const pair = { privateKey, publicKey, described: { key_id: publicKeyId(publicKey), pem } };
  pairs.set(seed, pair);
  return pair;
}

/** The signature is Ed25519's raw 64 bytes. */
export function signWithCurrentKey(
  keyring: Keyring,
  bytes: Uint8Array,
): { key_id: string; signature: Buffer } {
  const { privateKey, described } = pairOf(keyring.current('signing'));
  return { key_id: described.key_id, signature: sign(null, bytes, privateKey) };
}

/** False too for a key that the keyring does not have. */
export function isSignedBy(
  keyring: Keyring,
  key_id: string,
  bytes: Uint8Array,
  signature: Uint8Array,
): boolean {
  return keyring
    .all('signing')
    .map(({ key }) => pairOf(key))
    .some(
      ({ publicKey, described }) => described.key_id === key_id && verify(null, bytes, publicKey, signature),
    );
}

export function currentPublicKey(keyring: Keyring): Pick<PublicKey, 'key_id' | 'pem'> {
  return pairOf(keyring.current('signing')).described;
}

/** Oldest first; the last is the one in use. */
export function publicKeys(keyring: Keyring): PublicKey[] {
  return keyring.all('signing').map(({ key, created_at }, index, all) => ({
    ...pairOf(key).described,
    created_at,
    retired: index < all.length - 1,
  }));
}

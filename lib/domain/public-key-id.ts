import { createHash, type KeyObject } from 'node:crypto';

/** Taken from the key itself, so that anyone can work it out: `openssl pkey -pubin -outform der | sha256sum`. */
export function publicKeyId(key: KeyObject): string {
  const der = key.export({ format: 'der', type: 'spki' });
  return createHash('sha256').update(der).digest('hex').slice(0, 16);
}

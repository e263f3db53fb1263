import { expect, test } from 'vitest';
import type { Keyring } from './keyring';
import { decryptRequest, Undecryptable } from './private-bytes';

test('a request that decrypts but cannot be read is as lost as one that does not decrypt', () => {
  const keyring = { decrypt: () => Buffer.from('no head\nbody') } as unknown as Keyring;
  expect(() => decryptRequest(keyring, 'event', Buffer.alloc(0))).toThrow(Undecryptable);
});

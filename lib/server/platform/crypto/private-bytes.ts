import type { HeaderMap } from '@/lib/schemes';
import type { ContentKind } from '@/lib/server/platform/generated/enums';
import { KeyNotLoaded, type Keyring } from './keyring';

/** A request as it arrived, less its credentials. */
export interface StoredRequest {
  method: string;
  /** Its path and query. */
  target: string;
  headers: HeaderMap;
  body: Buffer;
}

const LINE_FEED = 0x0a;

/** The stored bytes are at fault, and will be at every later try. */
export class Undecryptable extends Error {}

function decrypting<Plain>(decrypt: () => Plain): Plain {
  try {
    return decrypt();
  } catch (cause) {
    throw cause instanceof KeyNotLoaded ? cause : new Undecryptable('It cannot be decrypted.', { cause });
  }
}

/** Null when the stored bytes are at fault. Any other error, such as a key that is still to be loaded, is thrown. */
export function ifDecryptable<Result>(read: () => Result): Result | null {
  try {
    return read();
  } catch (error) {
    if (error instanceof Undecryptable) return null;
    throw error;
  }
}

/** One line of JSON, then the body untouched, so that an event costs one encryption. */
export function encryptRequest(
  keyring: Keyring,
  eventId: string,
  { method, target, headers, body }: StoredRequest,
): Buffer<ArrayBuffer> {
  return keyring.encrypt([Buffer.from(`${JSON.stringify({ method, target, headers })}\n`), body], eventId);
}

export function decryptRequest(keyring: Keyring, eventId: string, sealed: Uint8Array): StoredRequest {
  return decrypting(() => {
    const plain = keyring.decrypt(sealed, eventId);
    const headEnd = plain.indexOf(LINE_FEED);
    const head = JSON.parse(plain.toString('utf8', 0, headEnd)) as Omit<StoredRequest, 'body'>;
    return { ...head, body: plain.subarray(headEnd + 1) };
  });
}

/** Tied to the event and not the delivery, so that a redrive can copy a frozen body without opening it. */
export function encryptContent(
  keyring: Keyring,
  eventId: string,
  kind: ContentKind,
  value: Buffer | string,
): Buffer<ArrayBuffer> {
  return keyring.encrypt(value, `${kind}:${eventId}`);
}

export function decryptContent(
  keyring: Keyring,
  eventId: string,
  kind: ContentKind,
  sealed: Uint8Array,
): Buffer {
  return decrypting(() => keyring.decrypt(sealed, `${kind}:${eventId}`));
}

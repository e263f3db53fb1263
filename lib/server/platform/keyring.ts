import { createSecretKey, type KeyObject, randomBytes } from 'node:crypto';
import { deflateRawSync, inflateRawSync } from 'node:zlib';
import { decrypt, encrypt } from './cipher';
import type { Config } from './config';
import { type Database, lock, transaction } from './database';
import type { WrappedKey } from './generated/client';
import { KeyPurpose } from './generated/enums';
import { loadMasterKey } from './master-key';

// Sealed bytes start with the id of their data key (two bytes) and whether they were deflated (one).
const HEADER_BYTES = 3;
/** Below this, deflating costs more time than it saves disk; above it, it would stall the process. */
const DEFLATE_BYTES = { least: 1800, most: 1024 * 1024 };

/** The installation's keys. The master key only wraps them, so it can change without touching any payload. */
export class Keyring {
  private readonly keys = new Map<number, KeyObject>();
  private readonly newest = new Map<KeyPurpose, number>();

  constructor(
    masterKey: KeyObject,
    private readonly rows: WrappedKey[],
  ) {
    for (const { id, purpose, wrapped } of rows) {
      this.keys.set(id, createSecretKey(unwrap(masterKey, wrapped, purpose)));
      this.newest.set(purpose, id);
    }
  }

  current(purpose: KeyPurpose): KeyObject {
    return this.key(this.newest.get(purpose) ?? 0);
  }

  /** Oldest first; the last is the one in use. */
  all(purpose: KeyPurpose): { id: number; key: KeyObject; created_at: Date }[] {
    return this.rows
      .filter((row) => row.purpose === purpose)
      .map(({ id, created_at }) => ({ id, created_at, key: this.key(id) }));
  }

  /** `context` names where the value is stored. Opening it needs the same one. */
  seal(value: Buffer | string, context: string): Buffer<ArrayBuffer> {
    const plain = typeof value === 'string' ? Buffer.from(value) : value;
    const deflated = plain.length >= DEFLATE_BYTES.least && plain.length <= DEFLATE_BYTES.most;
    const keyId = this.newest.get('data') ?? 0;
    const header = Buffer.from([keyId >> 8, keyId & 0xff, Number(deflated)]);
    return encrypt(this.key(keyId), deflated ? deflateRawSync(plain, { level: 1 }) : plain, context, header);
  }

  open(sealed: Uint8Array, context: string): Buffer {
    const [high = 0, low = 0, deflated] = sealed;
    const plain = decrypt(this.key((high << 8) | low), sealed.subarray(HEADER_BYTES), context);
    return deflated ? inflateRawSync(plain) : plain;
  }

  openText(sealed: Uint8Array, context: string): string {
    return this.open(sealed, context).toString();
  }

  private key(id: number): KeyObject {
    const key = this.keys.get(id);
    if (!key) throw new Error(`Key ${id} is missing from the database's wrapped_keys.`);
    return key;
  }
}

function unwrap(masterKey: KeyObject, wrapped: Uint8Array, purpose: KeyPurpose): Buffer {
  try {
    return decrypt(masterKey, wrapped, purpose);
  } catch (cause) {
    throw new Error(
      'The master key does not fit this database. Set REPRISE_MASTER_KEY to the key that it was made with.',
      { cause },
    );
  }
}

/** Makes the keys on first use. The lock also keeps two first starts from generating two master keys. */
export function openKeyring(db: Database, config: Config, now: Date): Promise<Keyring> {
  return transaction(db, async (tx) => {
    await lock(tx, 'keyring');
    const isNew = (await tx.wrappedKey.count()) === 0;
    const masterKey = createSecretKey(loadMasterKey(config, isNew));
    if (isNew) {
      await tx.wrappedKey.createMany({
        data: Object.values(KeyPurpose).map((purpose) => ({
          purpose,
          wrapped: encrypt(masterKey, randomBytes(32), purpose),
          created_at: now,
        })),
      });
    }
    return new Keyring(masterKey, await tx.wrappedKey.findMany({ orderBy: { id: 'asc' } }));
  });
}

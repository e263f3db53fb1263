import type { KeyObject } from 'node:crypto';
import { Refusal } from '@/lib/domain/refusal';
import { decrypt, encrypt } from './cipher';
import { compress, decompress } from './compression';
import type { Config } from '@/lib/server/platform/runtime/config';
import { type Database, lock, transaction } from '@/lib/server/platform/database/database';
import { KeyPurpose } from '@/lib/server/platform/generated/enums';
import { firstMasterKey } from './master-key';
import {
  type FittingKey,
  generateKeys,
  readStoredKeys,
  requireFittingKey,
  type StoredKey,
  unwrap,
} from './stored-keys';

// Encrypted bytes start with the id of their data key (two bytes) and how they were compressed (one).
const HEADER_BYTES = 3;

/** A process that has not read the stored keys for this long may have missed a new one. */
export const OUT_OF_TOUCH_MS = 10_000;

/** The value is probably sound, and can be decrypted once this process has caught up. */
export class KeyNotLoaded extends Refusal {
  constructor(id: number) {
    super('unavailable', `This process has not loaded key ${id} yet. Try again in a moment.`);
  }
}

/** The installation's keys. The master key only wraps them, so it can change without touching any payload. */
export class Keyring {
  private keys = new Map<number, KeyObject>();
  private inUse = new Map<KeyPurpose, number>();
  private stored: StoredKey[] = [];
  private readAt = 0;

  /** Takes up the keys as they were stored at `readAt`. Only those that are new to it need the master key. */
  load(stored: StoredKey[], master: () => FittingKey, readAt: number): void {
    this.keys = new Map(stored.map((row) => [row.id, this.keys.get(row.id) ?? unwrap(master(), row)]));
    this.inUse = new Map(stored.filter(({ staged }) => !staged).map(({ purpose, id }) => [purpose, id]));
    this.stored = stored;
    this.readAt = readAt;
  }

  get newestId(): number {
    return this.stored.at(-1)?.id ?? 0;
  }

  idInUse(purpose: KeyPurpose): number {
    return this.inUse.get(purpose) ?? 0;
  }

  current(purpose: KeyPurpose): KeyObject {
    return this.key(this.idInUse(purpose));
  }

  /** Oldest first, but the last is always the one in use. Another process may already be using a staged one. */
  all(purpose: KeyPurpose): { id: number; key: KeyObject; created_at: Date }[] {
    const inUse = this.idInUse(purpose);
    return this.stored
      .filter((row) => row.purpose === purpose)
      .sort((a, b) => Number(a.id === inUse) - Number(b.id === inUse))
      .map(({ id, created_at }) => ({ id, created_at, key: this.key(id) }));
  }

  /** `context` names where the value is stored. Decrypting it needs the same one. Several buffers are encrypted as one. */
  encrypt(value: Buffer | string | Buffer[], context: string): Buffer<ArrayBuffer> {
    const plain = Array.isArray(value) ? value : [typeof value === 'string' ? Buffer.from(value) : value];
    const { packing, packed } = compress(plain);
    const keyId = this.idInUse('data');
    const header = Buffer.from([keyId >> 8, keyId & 0xff, packing]);
    return encrypt(this.key(keyId), packed, context, header);
  }

  decrypt(sealed: Uint8Array, context: string): Buffer {
    const [high = 0, low = 0, packing = 0] = sealed;
    return decompress(packing, decrypt(this.key((high << 8) | low), sealed.subarray(HEADER_BYTES), context));
  }

  decryptText(sealed: Uint8Array, context: string): string {
    return this.decrypt(sealed, context).toString();
  }

  private key(id: number): KeyObject {
    const key = this.keys.get(id);
    if (key) return key;
    if (id > this.newestId && Date.now() - this.readAt > OUT_OF_TOUCH_MS) throw new KeyNotLoaded(id);
    throw new Error(`Key ${id} is missing from the database's wrapped_keys.`);
  }
}

/** Makes the keys on first use. The lock also keeps two first starts from generating two master keys. */
export function openKeyring(db: Database, config: Config, now: Date): Promise<Keyring> {
  return transaction(db, async (tx) => {
    await lock(tx, 'keyring');
    if ((await tx.wrappedKey.count()) === 0) {
      const data = generateKeys(firstMasterKey(config), Object.values(KeyPurpose), now);
      await tx.wrappedKey.createMany({ data });
    }
    const stored = await readStoredKeys(tx);
    const keyring = new Keyring();
    keyring.load(stored, () => requireFittingKey(config, stored), Date.now());
    return keyring;
  });
}

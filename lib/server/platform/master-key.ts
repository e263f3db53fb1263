import { randomBytes } from 'node:crypto';
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { type Config, masterKeyText } from './config';

export function masterKeyFile(config: Config): string {
  return join(config.dataDir, 'master.key');
}

/** A key is generated only for a database that has none yet; any other would not fit it. */
export function loadMasterKey(config: Config, databaseIsNew: boolean): Buffer {
  if (config.masterKey) return config.masterKey;
  const file = masterKeyFile(config);
  if (!existsSync(file)) {
    if (!databaseIsNew) {
      throw new Error(
        `This database is encrypted, but REPRISE_MASTER_KEY is not set and ${file} does not exist.`,
      );
    }
    mkdirSync(config.dataDir, { recursive: true, mode: 0o700 });
    writeFileSync(file, `${randomBytes(32).toString('base64')}\n`, { mode: 0o600, flag: 'wx', flush: true });
  }
  const key = masterKeyText.safeParse(readFileSync(file, 'utf8').trim());
  if (!key.success) throw new Error(`The master key in ${file} must be 32 bytes in base64.`);
  return key.data;
}

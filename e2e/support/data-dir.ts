import { execFile } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { openEmbeddedPostgres } from '@/lib/server/platform/embedded';
import { migrate } from '@/lib/server/platform/migrations/migrate';

let original: Promise<string> | undefined;

async function createOriginal() {
  const dataDir = mkdtempSync(join(tmpdir(), 'reprise-e2e-'));
  process.once('exit', () => rmSync(dataDir, { recursive: true, force: true }));
  const postgres = await openEmbeddedPostgres(dataDir, { fsync: 'off' });
  await migrate(postgres.url).finally(() => postgres.release());
  return dataDir;
}

/** A data directory whose database is migrated and empty. Copying one saves each test from making it. */
export async function copyNewDataDir(to: string) {
  // Under root the files are another user's, and `fs.cp` would not keep that.
  await promisify(execFile)('cp', ['-a', await (original ??= createOriginal()), to]);
}

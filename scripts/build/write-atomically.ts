import { randomUUID } from 'node:crypto';
import { mkdir, rename, writeFile } from 'node:fs/promises';
import { dirname } from 'node:path';

/** A process that starts during a build reads the old file or the new one, never half of either. */
export async function writeAtomically(
  path: string,
  contents: Uint8Array | string,
  mode = 0o644,
): Promise<void> {
  const temporary = `${path}.${randomUUID()}.tmp`;
  await mkdir(dirname(path), { recursive: true });
  await writeFile(temporary, contents, { mode });
  await rename(temporary, path);
}

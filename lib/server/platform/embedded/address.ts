import { mkdtemp, open, rm, symlink } from 'node:fs/promises';
import { join } from 'node:path';
import { PORT, ROLE, SOCKET_FILE } from './settings';

export interface Address {
  url(database: string): string;
  close(): Promise<void>;
}

/** macOS allows 103 bytes and Linux 107. */
const SOCKET_PATH_LIMIT = 100;

function address(folder: string, close: () => Promise<void>): Address {
  const query = `host=${encodeURIComponent(folder)}&sslmode=disable`;
  return { url: (database) => `postgresql://${ROLE}@localhost:${PORT}/${database}?${query}`, close };
}

/** How to reach the socket in `dataDir`/`name`: directly, or by a short alias that only this user can follow. */
export async function openAddress(dataDir: string, name: string): Promise<Address> {
  const cluster = join(dataDir, name);
  if (Buffer.byteLength(join(cluster, SOCKET_FILE)) <= SOCKET_PATH_LIMIT) {
    return address(cluster, () => Promise.resolve());
  }
  if (process.platform === 'linux') {
    const handle = await open(dataDir);
    return address(`/proc/${process.pid}/fd/${handle.fd}/${name}`, () => handle.close());
  }
  const aliases = await mkdtemp('/tmp/reprise-');
  await symlink(cluster, join(aliases, name));
  return address(join(aliases, name), () => rm(aliases, { recursive: true, force: true }));
}

import { basename, dirname } from 'node:path';
import { connectOrCreate } from '@/lib/server/platform/migrations/connect';
import { openAddress } from './address';
import { prepareDataDirectory } from './cluster';
import { defaultSettings, type Settings } from './settings';
import { supervise } from './supervise';

export interface EmbeddedPostgres {
  url: string;
  /** Close your connections first: the last process to release the server stops it. */
  release(): Promise<void>;
}

/**
 * Opens the private PostgreSQL in `dataDir`, which any number of processes may share. It is created and
 * started as needed, and started again if it dies. `overrides` apply when this process is the one to start it.
 */
export async function openEmbeddedPostgres(
  dataDir: string,
  overrides: Settings = {},
): Promise<EmbeddedPostgres> {
  if (process.platform === 'win32') {
    throw new Error(
      'The embedded PostgreSQL needs Linux, macOS or WSL. Set DATABASE_URL to a PostgreSQL server.',
    );
  }
  const cluster = await prepareDataDirectory(dataDir);
  const address = await openAddress(dirname(cluster), basename(cluster));
  const url = address.url('reprise');

  let leave: (() => Promise<void>) | undefined;
  let released: Promise<void> | undefined;
  const release = (): Promise<void> =>
    (released ??= Promise.resolve(leave?.()).finally(() => address.close()));
  try {
    leave = await supervise(cluster, address.url('postgres'), { ...defaultSettings(), ...overrides });
    await (await connectOrCreate(url)).end();
  } catch (error) {
    await release();
    throw error;
  }
  return { url, release };
}

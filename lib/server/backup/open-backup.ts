import { once } from 'node:events';
import type { Readable } from 'node:stream';
import { json } from 'node:stream/consumers';
import { promisify } from 'node:util';
import yauzl from 'yauzl';
import { type Manifest, manifest, MANIFEST_FILE } from './manifest';

export interface Backup {
  manifest: Manifest;
  read: (name: string) => Promise<Readable>;
  close: () => void;
}

async function readArchive(file: string): Promise<Backup> {
  const zip = await promisify<string, yauzl.Options, yauzl.ZipFile>(yauzl.open)(file, { autoClose: false });
  const entries = new Map<string, yauzl.Entry>();
  await once(
    zip.on('entry', (entry: yauzl.Entry) => entries.set(entry.fileName, entry)),
    'end',
  );
  const read = (name: string): Promise<Readable> =>
    new Promise((resolve, reject) => {
      const entry = entries.get(name);
      if (!entry) throw new Error(`${name} is missing from it`);
      zip.openReadStream(entry, (error, stream) => (error ? reject(error) : resolve(stream)));
    });
  const { data } = manifest.safeParse(await json(await read(MANIFEST_FILE)));
  if (!data) throw new Error('its format is unknown to this version');
  return { manifest: data, read, close: () => zip.close() };
}

export function openBackup(file: string): Promise<Backup> {
  return readArchive(file).catch((cause: unknown) => {
    throw new Error(`${file} cannot be read as a Reprise backup: ${(cause as Error).message}`, { cause });
  });
}

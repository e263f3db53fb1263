import { once } from 'node:events';
import { connect, createServer, type Socket } from 'node:net';
import { join } from 'node:path';
import { SOCKET_FILE } from '@/lib/server/platform/embedded/settings';

export interface Cable {
  /** The database's URL through this cable. */
  url: string;
  /** Breaks every connection, whatever it is in the middle of. */
  cut: () => void;
  close: () => void;
}

/** Stands between Reprise and PostgreSQL, on a socket in `directory`. */
export async function layCable(databaseUrl: string, directory: string): Promise<Cable> {
  const url = new URL(databaseUrl);
  const target = join(url.searchParams.get('host') ?? '', SOCKET_FILE);
  const sockets = new Set<Socket>();
  const server = createServer((near) => {
    const far = connect(target);
    for (const [from, to] of [
      [near, far],
      [far, near],
    ] as const) {
      sockets.add(from);
      from.on('error', () => undefined).on('close', () => sockets.delete(from) && to.destroy());
      from.pipe(to);
    }
  });
  await once(server.listen(join(directory, SOCKET_FILE)), 'listening');
  url.searchParams.set('host', directory);
  const cut = (): void => sockets.forEach((socket) => socket.destroy());
  return { url: url.href, cut, close: () => void server.close(cut) };
}

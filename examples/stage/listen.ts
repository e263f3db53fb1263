import { once } from 'node:events';
import { createServer, type RequestListener } from 'node:http';
import type { AddressInfo } from 'node:net';

/** Serves on a free port of this machine, until `cleanup` is run. Gives the address. */
export async function listen(listener: RequestListener, cleanup: (() => Promise<void>)[]): Promise<string> {
  const server = createServer(listener).listen(0, '127.0.0.1');
  await once(server, 'listening');
  cleanup.push(async () => {
    server.close().closeAllConnections();
    await once(server, 'close');
  });
  return `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
}

export async function freePort(): Promise<string> {
  const cleanup: (() => Promise<void>)[] = [];
  const { port } = new URL(await listen(() => undefined, cleanup));
  await cleanup[0]?.();
  return port;
}

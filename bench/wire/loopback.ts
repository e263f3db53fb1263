import { once } from 'node:events';
import { type AddressInfo, createServer, type Server } from 'node:net';

export const LOOPBACK = '127.0.0.1';

/** Listens on a port that the system chooses, and returns it. */
export async function listen(server: Server): Promise<number> {
  await once(server.listen({ host: LOOPBACK, port: 0, backlog: 4096 }), 'listening');
  return (server.address() as AddressInfo).port;
}

export async function freePort(): Promise<number> {
  const server = createServer();
  const port = await listen(server);
  await once(server.close(), 'close');
  return port;
}

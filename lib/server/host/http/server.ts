import { once } from 'node:events';
import { createServer, type IncomingMessage, type Server, type ServerResponse } from 'node:http';
import type { AddressInfo, Socket } from 'node:net';
import type { Duplex } from 'node:stream';
import { prolongTurn } from '@/lib/server/platform/runtime/end-of-turn';
import type { Log } from '@/lib/server/platform/runtime/log';
import { noteShed } from '@/lib/server/platform/sharing/shedding';

export type Handler = (request: IncomingMessage, response: ServerResponse) => Promise<void>;

export type UpgradeHandler = (request: IncomingMessage, socket: Duplex, head: Buffer) => void;

export interface Address {
  host: string;
  port: number;
}

export const LIMITS = {
  maxHeaderSize: 64 * 1024,
  headersTimeout: 10_000,
  requestTimeout: 60_000,
  connectionsCheckingInterval: 1000,
  // Longer than the usual proxy's, so that it is never Reprise that closes a connection about to be used.
  keepAliveTimeout: 75_000,
};
/** A refused upload is discarded for this long, so that its sender gets to read the answer, and is then cut off. */
export const LINGER_MS = 2000;
const DRAIN_MS = 15_000;
const MAX_CONNECTIONS = 20_000;

/** Node closes at once after a connection's last answer, which resets a sender that is still uploading. */
function lingerOnClose(socket: Socket): void {
  socket.destroySoon = () => socket.end(() => setTimeout(() => socket.destroy(), LINGER_MS).unref());
}

/** Past the limit, the connection that has been unused for longest makes room, so that holding many keeps nobody out. */
function boundConnections(server: Server, log: Log): void {
  const open = new Set<Socket>();
  server.on('connection', (socket: Socket) => {
    open.add(socket.once('close', () => open.delete(socket)));
    const [stalest] = open;
    if (!stalest || open.size <= MAX_CONNECTIONS) return;
    noteShed(log, 'connections');
    open.delete(stalest.destroy());
  });
  server.on('request', ({ socket }: IncomingMessage) => {
    if (open.size > MAX_CONNECTIONS / 2 && open.delete(socket)) open.add(socket);
  });
}

async function listen(server: Server, { port, host }: Address): Promise<void> {
  try {
    await once(server.listen({ port, host, backlog: 4096 }), 'listening');
  } catch (cause) {
    const inUse = (cause as NodeJS.ErrnoException).code === 'EADDRINUSE';
    throw new Error(
      inUse
        ? `Port ${port} is in use. Stop what listens there, or set PORT.`
        : `Cannot listen on ${host}:${port}: ${(cause as Error).message}`,
      { cause },
    );
  }
}

/** Lets the requests under way finish. A busy keep-alive connection is closed after its next answer. */
async function drain(server: Server): Promise<void> {
  server.prependListener('request', (_, response: ServerResponse) =>
    response.setHeader('connection', 'close'),
  );
  const idle = setInterval(() => server.closeIdleConnections(), 50);
  const deadline = setTimeout(() => server.closeAllConnections(), DRAIN_MS);
  await once(server.close(), 'close');
  clearInterval(idle);
  clearTimeout(deadline);
}

/** Without `upgrade`, a request that asks for one is answered as any other. */
export async function startServer(
  address: Address,
  log: Log,
  handle: Handler,
  upgrade?: UpgradeHandler,
): Promise<{ port: number; stop: () => Promise<void> }> {
  const server = createServer(LIMITS, (request, response) => {
    handle(request, response).catch((err: unknown) => {
      log.error({ err }, 'A request could not be answered');
      response.destroy();
    });
  });
  // Node waits for an upgraded connection when it closes, but never ends one.
  const upgraded = new Set<Duplex>();
  if (upgrade) {
    server.on('upgrade', (request, socket, head) => {
      upgraded.add(socket.once('close', () => upgraded.delete(socket)));
      upgrade(request, socket, head);
    });
  }
  boundConnections(server, log);
  await listen(server.on('connection', lingerOnClose).on('connection', prolongTurn), address);
  return {
    port: (server.address() as AddressInfo).port,
    stop: () => {
      server.removeAllListeners('upgrade');
      for (const socket of upgraded) socket.destroy();
      return drain(server);
    },
  };
}

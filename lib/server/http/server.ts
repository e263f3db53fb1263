import { once } from 'node:events';
import { createServer, type IncomingMessage, type Server, type ServerResponse } from 'node:http';
import { format } from 'node:util';
import { getRequestListener } from '@hono/node-server';
import { API_BASE } from '@/lib/contracts/routes';
import type { Config } from '@/lib/server/platform/config';
import type { Services } from '@/lib/server/services';
import { createApi } from './api';
import { startConsole } from './console';
import { IntakeRoutes, isIntake } from './intake-routes';
import { BodyReader } from './read-body';
import { setSecurityHeaders } from './security-headers';

const LIMITS = {
  maxHeaderSize: 64 * 1024,
  headersTimeout: 10_000,
  requestTimeout: 60_000,
  connectionsCheckingInterval: 1000,
  // Longer than the usual proxy's, so that it is never Reprise that closes a connection about to be used.
  keepAliveTimeout: 75_000,
};
const DRAIN_MS = 15_000;

const isApi = (path: string): boolean =>
  path.startsWith(`${API_BASE}/`) || path === '/healthz' || path === '/metrics';

async function listen(server: Server, { port, host }: Config): Promise<void> {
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

/** Serves intake, the API and the console on one port, and gives what stops it. */
export async function startServer(
  services: Services,
  { withConsole }: { withConsole: boolean },
): Promise<() => Promise<void>> {
  const { config, log } = services;
  const bodies = new BodyReader();
  const intake = new IntakeRoutes(services, bodies);
  const api = createApi(services, bodies);
  // Next shares this process, so the global Request and Response stay Node's own.
  const serveApi = getRequestListener(api.fetch, { overrideGlobalObjects: false });
  // Next writes its notes to standard output, which is for a command's result.
  if (withConsole) console.log = (...parts: unknown[]) => log.debug(format(...parts));
  const pages = withConsole ? await startConsole(services, api) : null;

  function serve(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const [path = ''] = request.url?.split('?', 1) ?? [];
    if (isIntake(request.method, path)) return intake.handle(request, response, path);
    setSecurityHeaders(config, response);
    return pages && !isApi(path) ? pages.handle(request, response) : serveApi(request, response);
  }

  const server = createServer(LIMITS, (request, response) => {
    serve(request, response).catch((err: unknown) => {
      log.error({ err }, 'A request could not be answered');
      response.destroy();
    });
  });
  await listen(server, config);
  return async () => {
    await drain(server);
    await pages?.close();
  };
}

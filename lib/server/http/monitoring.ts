import { once } from 'node:events';
import { createServer } from 'node:http';
import { getRequestListener } from '@hono/node-server';
import { Hono } from 'hono';
import type { Services } from '@/lib/server/services';
import { Answers } from './answer';
import { serveMetrics } from './metrics';

/** `/healthz` and `/metrics`. */
export function createMonitoring(services: Services): Hono {
  const app = new Hono();
  app
    .get('/healthz', async (call) => {
      await services.hot.query('SELECT 1');
      return call.json({ status: 'ok' });
    })
    .get('/metrics', serveMetrics(services))
    .onError((error) => {
      const { body, ...init } = new Answers(services).error(error);
      return new Response(body, init);
    });
  return app;
}

/** For a worker, which serves nothing else, so that its attempts can be scraped. Gives what stops it. */
export async function startMonitoringServer(services: Services, port: number): Promise<() => Promise<void>> {
  const serve = getRequestListener(createMonitoring(services).fetch, { overrideGlobalObjects: false });
  const server = createServer((request, response) => void serve(request, response));
  await once(server.listen(port, services.config.host), 'listening');
  return async () => {
    server.close().closeAllConnections();
    await once(server, 'close');
  };
}

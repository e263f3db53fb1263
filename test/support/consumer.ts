import { once } from 'node:events';
import { createServer, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { buffer } from 'node:stream/consumers';
import { onTestFinished } from 'vitest';

export interface Received {
  path: string;
  headers: Record<string, string>;
  body: Buffer;
  /** By `performance.now()`. */
  at: number;
  deliveryId: string;
  json: () => any;
}

/** `hang` never answers. `handled` means that the function has written the response itself. */
export type Reply =
  number | { status?: number; headers?: Record<string, string>; body?: string | Buffer } | 'hang' | 'handled';
export type Replier = Reply | ((request: Received, response: ServerResponse) => Reply | Promise<Reply>);

export type Consumer = Awaited<ReturnType<typeof startConsumer>>;

/** A real HTTP server on loopback. Probes are kept apart from deliveries, and pass unless `probeReply` is changed. */
export async function startConsumer(reply: Replier = 200) {
  const server = createServer((request, response) => {
    void buffer(request).then(
      async (body) => {
        const headers = request.headers as Record<string, string>;
        const received = {
          path: request.url!,
          headers,
          body,
          at: performance.now(),
          deliveryId: headers['reprise-delivery-id']!,
          json: () => JSON.parse(body.toString()),
        };
        const isProbe = headers['reprise-event-type'] === 'reprise.probe';
        (isProbe ? consumer.probes : consumer.received).push(received);
        const replier = isProbe ? consumer.probeReply : consumer.reply;
        const answer = typeof replier === 'function' ? await replier(received, response) : replier;
        if (typeof answer === 'number') response.writeHead(answer).end();
        if (typeof answer === 'object')
          response.writeHead(answer.status ?? 200, answer.headers).end(answer.body);
      },
      () => undefined,
    );
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  const consumer = {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    reply,
    probeReply: 200 as Replier,
    received: [] as Received[],
    probes: [] as Received[],
    /** Cuts every connection and stops listening. */
    close() {
      server.close().closeAllConnections();
    },
  };
  onTestFinished(() => consumer.close());
  return consumer;
}

export const withOutcome = (result: string, failureClass?: string): Reply => ({
  headers: { 'reprise-outcome': result, ...(failureClass && { 'reprise-failure-class': failureClass }) },
});

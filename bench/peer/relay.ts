// A webhook relay built the usual way, and with care: BullMQ on Redis is its queue, and PostgreSQL its history.
import { createHmac, timingSafeEqual } from 'node:crypto';
import { once } from 'node:events';
import { createServer, type IncomingMessage } from 'node:http';
import { type Job, Queue, Worker } from 'bullmq';
import { Redis } from 'ioredis';
import { Pool } from 'undici';
import { type Attempt, countPending, type Delivery, logAttempt, readBody, storeEvent } from './store';

const { HOST, PORT, REDIS_SOCKET, SOURCE_SECRET = '', ENDPOINT_URL = '', ENDPOINT_SECRET = '' } = process.env;
const CONCURRENCY = 64;
const ATTEMPTS = 8;
const TIMEOUT_MS = 10_000;

const endpoint = new URL(ENDPOINT_URL);
const signingKey = Buffer.from(ENDPOINT_SECRET.replace('whsec_', ''), 'base64');
const outbound = new Pool(endpoint.origin, { headersTimeout: TIMEOUT_MS, bodyTimeout: TIMEOUT_MS });
const redis = (): Redis => new Redis({ path: REDIS_SOCKET, maxRetriesPerRequest: null });

const queue = new Queue<Delivery>('deliveries', {
  connection: redis(),
  defaultJobOptions: {
    attempts: ATTEMPTS,
    backoff: { type: 'exponential', delay: 60_000 },
    removeOnComplete: true,
  },
});

async function send(id: string, body: Buffer): Promise<Omit<Attempt, 'duration_ms'>> {
  const timestamp = String(Math.floor(Date.now() / 1000));
  const signature = createHmac('sha256', signingKey)
    .update(`${id}.${timestamp}.`)
    .update(body)
    .digest('base64');
  const headers = {
    'content-type': 'application/json',
    'webhook-id': id,
    'webhook-timestamp': timestamp,
    'webhook-signature': `v1,${signature}`,
  };
  try {
    const response = await outbound.request({ method: 'POST', path: endpoint.pathname, headers, body });
    await response.body.dump();
    return { status_code: response.statusCode, error: response.statusCode < 300 ? null : 'Not a 2xx' };
  } catch (error) {
    return { status_code: null, error: String(error) };
  }
}

async function deliver({ data: delivery, attemptsMade }: Job<Delivery>): Promise<void> {
  const body = await readBody(delivery);
  const started = performance.now();
  const result = await send(`msg_${delivery.event_id}`, body);
  const afterFailure = attemptsMade + 1 < ATTEMPTS ? 'pending' : 'failed';
  const duration_ms = Math.round(performance.now() - started);
  await logAttempt(delivery, result.error ? afterFailure : 'delivered', { ...result, duration_ms });
  if (result.error) throw new Error(result.error);
}

function isSigned({ headers }: IncomingMessage, body: Buffer): boolean {
  const given = Buffer.from(String(headers['x-hub-signature-256']));
  const expected = Buffer.from(`sha256=${createHmac('sha256', SOURCE_SECRET).update(body).digest('hex')}`);
  return given.length === expected.length && timingSafeEqual(given, expected);
}

async function answer(request: IncomingMessage, body: Buffer): Promise<[number, object]> {
  if (request.method === 'GET') return [200, { pending: await countPending() }];
  if (!isSigned(request, body)) return [401, { error: 'The signature does not match.' }];
  const { 'x-github-delivery': key, 'x-github-event': type } = request.headers;
  const delivery = await storeEvent(String(key), String(type), body);
  if (delivery) await queue.add('deliver', delivery);
  return [200, { duplicate: !delivery }];
}

const worker = new Worker('deliveries', deliver, { connection: redis(), concurrency: CONCURRENCY });
await once(worker, 'ready');

createServer((request, response) => {
  const chunks: Buffer[] = [];
  request.on('data', (chunk) => chunks.push(chunk));
  request.on('end', async () => {
    const [status, content] = await answer(request, Buffer.concat(chunks)).catch(
      (error): [number, object] => [503, { error: String(error) }],
    );
    response.statusCode = status;
    response.setHeader('content-type', 'application/json').end(JSON.stringify(content));
  });
}).listen(Number(PORT), HOST);

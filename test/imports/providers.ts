import { type KeyObject, randomUUID, verify } from 'node:crypto';
import { once } from 'node:events';
import { createServer, type IncomingHttpHeaders } from 'node:http';
import type { AddressInfo } from 'node:net';

// Servers on loopback that answer as the providers' API descriptions say.

export const GITHUB_TOKEN = 'github_pat_only-for-tests';
export const STRIPE_KEY = 'rk_test_only_for_tests';
export const REPO_HOOK = 'repos/example/shop/hooks/12345678';
export const LONG_NUMBER = '3804004623172239366';

export interface Reply {
  status: number;
  headers?: Record<string, string>;
  body?: string;
}

export interface Sent {
  /** GitHub's GUID, or Stripe's event id. */
  id: string;
  type: string;
  at: Date;
  /** Null when GitHub has kept none. */
  body: string | null;
  contentType?: string;
}

const json = (status: number, value: unknown): Reply => ({ status, body: JSON.stringify(value) });
const wholeSecond = (at: Date) => new Date(at.getTime() - (at.getTime() % 1000));

export function githubEvent(at: Date, n = 1): Sent {
  const body = `{"action":"opened","issue":{"id":${LONG_NUMBER},"number":${n},"weight":1.10},"repository":{"id":1}}`;
  return { id: randomUUID(), type: 'issues.opened', at: wholeSecond(at), body };
}

export function stripeEvent(at: Date, n = 1, type = 'invoice.paid'): Sent {
  const id = `evt_${randomUUID().replaceAll('-', '')}`;
  const created = wholeSecond(at).getTime() / 1000;
  const data = `{"object": {"id": "in_${n}", "total": ${LONG_NUMBER}}}`;
  const body = `{"id": "${id}", "object": "event", "type": "${type}", "created": ${created}, "data": ${data}}`;
  return { id, type, at: wholeSecond(at), body };
}

async function startProvider(answer: (url: URL, headers: IncomingHttpHeaders, sent: Sent[]) => Reply) {
  const server = createServer((request, response) => {
    const url = new URL(request.url!, provider.url);
    provider.requests.push(url);

    const reply = provider.interrupt(url) || answer(url, request.headers, provider.sent);
    const headers = { 'content-type': 'application/json', ...provider.headers, ...reply.headers };
    response.writeHead(reply.status, headers).end(reply.body);
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  const provider = {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    /** Oldest first. */
    sent: [] as Sent[],
    requests: [] as URL[],
    /** Added to every answer. */
    headers: {} as Record<string, string>,
    /** May answer in the provider's place. */
    interrupt: (_url: URL): Reply | false | undefined => false,
    close: () => server.close().closeAllConnections(),
  };
  return provider;
}

export type Provider = Awaited<ReturnType<typeof startProvider>>;

function isAppJwt(token: string, key: KeyObject) {
  const [header = '', claims = '', signature = ''] = token.split('.');
  if (!verify('sha256', Buffer.from(`${header}.${claims}`), key, Buffer.from(signature, 'base64url')))
    return false;
  const { iat, exp, iss } = JSON.parse(Buffer.from(claims, 'base64url').toString());
  const now = Date.now() / 1000;
  return iss === 'Iv23example' && iat <= now && exp > now && exp <= now + 600;
}

export function startGitHub({ root = '', hook = REPO_HOOK, appKey = null as KeyObject | null } = {}) {
  const list = `${root}/${hook}/deliveries`;

  function summary(sent: Sent[], index: number) {
    const { id: guid, type, at } = sent[index]!;
    const [event, action = null] = type.split('.');
    const redelivery = sent.findIndex(({ id }) => id === guid) < index;
    const delivered_at = at.toISOString().replace('.000', '');
    const fields = {
      guid,
      delivered_at,
      redelivery,
      duration: 0.27,
      status: 'Invalid HTTP Response: 502',
      status_code: 502,
      event,
      action,
    };
    return `"id":${BigInt(LONG_NUMBER) + BigInt(index)},${JSON.stringify(fields).slice(1, -1)}`;
  }

  function detail(sent: Sent[], index: number): Reply {
    const { id, type, body, contentType = 'application/json' } = sent[index]!;
    const headers = {
      'Content-Type': contentType,
      'User-Agent': 'GitHub-Hookshot/b8c71d8',
      'X-GitHub-Delivery': id,
      'X-GitHub-Event': type.split('.')[0],
      'X-GitHub-Hook-ID': '12345678',
      'X-Hub-Signature-256': 'sha256=00',
    };
    const request = `{"headers":${JSON.stringify(headers)},"payload":${body}}`;
    return {
      status: 200,
      body: `{${summary(sent, index)},"request":${request},"response":{"headers":null,"payload":null}}`,
    };
  }

  return startProvider((url, headers, sent) => {
    const token = headers.authorization?.replace(/^Bearer /, '') ?? '';
    if (!headers['user-agent'])
      return { status: 403, body: 'Please make sure your request has a User-Agent header' };
    if (appKey ? !isAppJwt(token, appKey) : token !== GITHUB_TOKEN)
      return json(401, { message: 'Bad credentials' });
    if (url.pathname !== list) {
      const index = url.pathname.startsWith(`${list}/`)
        ? Number(BigInt(url.pathname.slice(list.length + 1)) - BigInt(LONG_NUMBER))
        : -1;
      return sent[index] ? detail(sent, index) : json(404, { message: 'Not Found' });
    }
    const size = Math.min(Number(url.searchParams.get('per_page') ?? 30), 100);
    const end = Number(url.searchParams.get('cursor')?.slice('v1_'.length) ?? sent.length);
    const page = Array.from({ length: Math.min(size, end) }, (_, n) => `{${summary(sent, end - 1 - n)}}`);
    const link = `<${url.origin}${list}?per_page=${size}&cursor=v1_${end - size}>; rel="next"`;
    return { status: 200, headers: end > size ? { link } : undefined, body: `[${page.join()}]` };
  });
}

export const STRIPE_LIMITED = json(429, { error: { type: 'invalid_request_error', code: 'rate_limit' } });

export function startStripe() {
  const refuse = (status: number, message: string) =>
    json(status, { error: { type: 'invalid_request_error', message } });
  return startProvider(({ pathname, searchParams: query }, { authorization }, sent) => {
    if (authorization !== `Bearer ${STRIPE_KEY}`)
      return refuse(401, `Invalid API Key provided: ${authorization}`);
    if (pathname !== '/v1/events') {
      const event = sent.find(({ id }) => pathname === `/v1/events/${id}`);
      return event ? { status: 200, body: event.body! } : refuse(404, 'No such event');
    }
    const [limit, types] = [Number(query.get('limit') ?? 10), query.getAll('types[]')];
    if (limit > 100 || types.length > 20) return refuse(400, 'Invalid parameter');
    const after = query.get('starting_after');
    const matches = sent
      .slice(0, after ? sent.findIndex(({ id }) => id === after) : undefined)
      .filter(({ type }) => types.length === 0 || types.includes(type))
      .filter(
        ({ at }) =>
          +at / 1000 >= Number(query.get('created[gte]')) &&
          +at / 1000 <= Number(query.get('created[lte]') ?? Infinity),
      )
      .reverse();
    const data = matches.slice(0, limit).map(({ body }) => body);
    return {
      status: 200,
      body: `{"object": "list", "data": [${data.join()}], "has_more": ${matches.length > limit}}`,
    };
  });
}

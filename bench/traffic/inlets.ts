import { createHmac, randomUUID } from 'node:crypto';
import type { RawRequest } from '../wire/connection';
import { LOOPBACK } from '../wire/loopback';
import type { Body } from './bodies';

/** Makes the request that brings one event in. */
export type Inlet = (mark: string, body: Body) => RawRequest;

function post(
  path: string,
  headers: Record<string, string>,
  mark: string,
  { sent }: Body,
  end = '',
): RawRequest {
  const all = {
    host: LOOPBACK,
    'content-type': 'application/json',
    'content-length': mark.length + sent.length + end.length,
    ...headers,
  };
  const lines = Object.entries(all).map(([name, value]) => `${name}: ${value}\r\n`);
  return [
    Buffer.from(`POST ${path} HTTP/1.1\r\n${lines.join('')}\r\n${mark}`),
    sent,
    ...(end ? [Buffer.from(end)] : []),
  ];
}

/** As GitHub sends a webhook. `event` replaces the body's own event name. */
export function githubInlet(path: string, secret: string, event?: string): Inlet {
  return (mark, body) => {
    const signature = createHmac('sha256', secret).update(mark).update(body.sent).digest('hex');
    const headers = {
      'user-agent': 'GitHub-Hookshot/044aadd',
      'x-github-event': event ?? body.event,
      'x-github-delivery': randomUUID(),
      'x-hub-signature-256': `sha256=${signature}`,
    };
    return post(path, headers, mark, body);
  };
}

const inSeconds = (): number => Math.floor(Date.now() / 1000);

export function standardInlet(path: string, secret: string): Inlet {
  const key = Buffer.from(secret.replace('whsec_', ''), 'base64');
  return (mark, body) => {
    const [id, timestamp] = [`msg_${randomUUID()}`, inSeconds()];
    const hmac = createHmac('sha256', key).update(`${id}.${timestamp}.${mark}`).update(body.sent);
    const headers = {
      'webhook-id': id,
      'webhook-timestamp': String(timestamp),
      'webhook-signature': `v1,${hmac.digest('base64')}`,
    };
    return post(path, headers, mark, body);
  };
}

/** Stripe's id is in the body, so each body is given one of its own, at the end. */
export function stripeInlet(path: string, secret: string): Inlet {
  return (mark, body) => {
    const [sent, end, timestamp] = [body.sent.subarray(0, -1), `,"id":"evt_${randomUUID()}"}`, inSeconds()];
    const hmac = createHmac('sha256', secret).update(`${timestamp}.${mark}`).update(sent).update(end);
    const headers = { 'stripe-signature': `t=${timestamp},v1=${hmac.digest('hex')}` };
    return post(path, headers, mark, { ...body, sent }, end);
  };
}

export function publishInlet(token: string, tenant?: string): Inlet {
  const query = tenant ? `&tenant=${tenant}` : '';
  return (mark, body) => {
    const headers = { authorization: `Bearer ${token}`, 'idempotency-key': randomUUID() };
    return post(`/api/v1/events?type=${body.event}${query}`, headers, mark, body);
  };
}

/** As Svix's SDK creates a message: always with an idempotency key. */
export function svixInlet(token: string, app: string): Inlet {
  return (mark, body) => {
    const headers = { authorization: `Bearer ${token}`, 'idempotency-key': `auto_${randomUUID()}` };
    const start = `{"eventType":"${body.event}","payload":${mark}`;
    return post(`/svix/api/v1/app/${app}/msg?with_content=false`, headers, start, body, '}');
  };
}

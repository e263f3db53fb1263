import { createRequire } from 'node:module';
import { MARK_BYTES } from './mark';
import { orderEvent } from './orders';

/** A JSON object without its opening brace. Each event puts its own mark in front of one of these. */
export interface Body {
  /** GitHub's name for this kind of event. */
  event: string;
  sent: Buffer;
  /** What should reach the endpoint. */
  delivered: Buffer;
}

const withoutBrace = (payload: object): Buffer => Buffer.from(JSON.stringify(payload).slice(1));

function bodyOf(event: string, payload: object): Body {
  const sent = withoutBrace(payload);
  return { event, sent, delivered: sent };
}

export function githubBodies(): Body[] {
  const kinds = createRequire(import.meta.url)('@octokit/webhooks-examples') as {
    name: string;
    examples: object[];
  }[];
  return kinds.flatMap(({ name, examples }) => examples.map((example) => bodyOf(name, example)));
}

/** Different orders that are each `bytes` long once an event's mark has replaced the brace. */
export function orderBodies(bytes: number, variety = 2000): Body[] {
  return Array.from({ length: variety }, (_, seed) =>
    bodyOf('order', orderEvent(seed, bytes - MARK_BYTES + 1)),
  );
}

/** The same bodies, for an endpoint whose transform does what `transform` does. */
export function transformed(bodies: readonly Body[], transform: (payload: object) => object): Body[] {
  return bodies.map((body) => {
    const payload = JSON.parse(`{${body.sent.toString()}`) as object;
    return { ...body, delivered: withoutBrace(transform(payload)) };
  });
}

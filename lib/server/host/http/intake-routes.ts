import type { IncomingMessage, ServerResponse } from 'node:http';
import { unescape } from 'node:querystring';
import { publishRoute } from '@/lib/contracts/events';
import { fromQuery } from '@/lib/contracts/query';
import { API_BASE } from '@/lib/contracts/routes';
import { MAX_BODY_BYTES } from '@/lib/domain/delivery/delivery';
import { climbsOut, subPathOf } from '@/lib/domain/delivery/passed-address';
import { idPattern, toPublicId } from '@/lib/domain/ids';
import { SLUG } from '@/lib/domain/providers/source-path';
import { Refusal } from '@/lib/domain/refusal';
import type { HeaderMap, Reply } from '@/lib/schemes';
import { withoutTransferCoding } from '@/lib/schemes/content-encoding';
import { type Actor, sharerOf } from '@/lib/server/access/actors/actor';
import { bearerToken } from '@/lib/server/access/actors/authenticate';
import { type Publication, publishEvent, requirePublisher } from '@/lib/server/pipeline/intake/publish-event';
import { knownSource, receiveWebhook } from '@/lib/server/pipeline/intake/receive-webhook';
import type { Acknowledgement } from '@/lib/server/pipeline/intake/store-arrival';
import type { Services } from '@/lib/server/pipeline/services';
import type { StoredRequest } from '@/lib/server/platform/crypto/private-bytes';
import { rideOut } from '@/lib/server/platform/database/ride-out';
import { callerAddress } from '@/lib/server/platform/runtime/caller-address';
import { endOfTurn } from '@/lib/server/platform/runtime/end-of-turn';
import { LoopShare } from '@/lib/server/platform/sharing/loop-share';
import { LARGE_BYTES, type Sharer } from '@/lib/server/platform/sharing/sharer';
import { Turns } from '@/lib/server/platform/sharing/turns';
import { type Answer, Answers } from './answer';
import { identify } from './identify';
import { type BodyReader, parseJson, textOf } from './read-body';
import { MessageCreator, MESSAGES_PATH } from './svix/create-message';

// Every event passes through here, so these routes work on Node's own request, without a framework.

const SOURCE_ID = idPattern('src');
const PUBLISH_PATH = API_BASE + publishRoute.path;

export function isIntake(method: string | undefined, path: string): boolean {
  return (
    path.startsWith('/in/') || (method === 'POST' && (path === PUBLISH_PATH || MESSAGES_PATH.test(path)))
  );
}

function requestOf({ method = '', url = '', headers }: IncomingMessage, body: Buffer): StoredRequest {
  // Only `set-cookie` is ever a list, and that is removed with the other credentials.
  return {
    method,
    target: url,
    headers: headers as HeaderMap,
    body: withoutTransferCoding(headers['transfer-encoding'], body),
  };
}

const onTheWire = ({ id, duplicate }: Acknowledgement): Acknowledgement => ({
  id: toPublicId('evt', id),
  duplicate,
});

/** It may echo what a stranger sent, from the console's own origin, so no browser may take it for a page. */
function asAnswer({ status, contentType, body, headers }: Reply): Answer {
  return {
    status,
    headers: {
      ...headers,
      'content-type': contentType,
      'x-content-type-options': 'nosniff',
      'content-security-policy': "default-src 'none'; sandbox",
      'cache-control': 'no-store',
    },
    body: status === 204 ? '' : body,
  };
}

export class IntakeRoutes {
  /** Checking and storing a large body holds the thread, so a burst of them must not come all at once. */
  private readonly largeBodies = new Turns(4);
  /** As many as make a batch. With fewer, the batches shrink and a busy process is slower. */
  private readonly smallBodies = new LoopShare(32);
  private readonly messages: MessageCreator;

  constructor(
    private readonly services: Services,
    private readonly bodies: BodyReader,
  ) {
    this.messages = new MessageCreator(services);
  }

  async handle(request: IncomingMessage, response: ServerResponse, path: string): Promise<void> {
    await endOfTurn();
    const answers = new Answers(this.services);
    const app = MESSAGES_PATH.exec(path)?.[1];
    let answer: Answer;
    let cause: unknown;
    try {
      if (app) answer = await this.createMessage(request, app, answers);
      else if (path === PUBLISH_PATH) answer = await this.publish(request, answers);
      else answer = await this.receive(request, path, answers);
    } catch (error) {
      cause = error;
      answer = app ? answers.svixError(error, 'body') : answers.error(error);
    }
    if (answer.status !== 204) answer.headers['content-length'] = String(Buffer.byteLength(answer.body));
    response.writeHead(answer.status, answer.headers).end(answer.body);
    this.services.telemetry.emit('arrival', answer.status, answers.tookMs);
    if (answer.status >= 400) this.services.tracing?.refused(request, answer.status, cause, answers.tookMs);
  }

  private withBody<T>(
    request: IncomingMessage,
    sharer: Sharer,
    use: (body: Buffer) => Promise<T>,
  ): Promise<T> {
    return this.bodies.with(request, sharer, MAX_BODY_BYTES, (body) =>
      (body.length < LARGE_BYTES ? this.smallBodies : this.largeBodies).take(sharer, () => use(body)),
    );
  }

  private async receive(request: IncomingMessage, path: string, answers: Answers): Promise<Answer> {
    // It is looked up again with each try at storing, as a slug may just have moved to another source.
    const idOrSlug = path.split('/', 3)[2] ?? '';
    if (!SOURCE_ID.test(idOrSlug) && !SLUG.test(idOrSlug))
      throw new Refusal('not_found', 'There is no such source.');
    if (climbsOut(subPathOf(path)))
      throw new Refusal(
        'invalid_request',
        'The path after the source’s own must not hold “..”, however it is encoded.',
      );
    const { id, tenant, name } = await knownSource(this.services, idOrSlug);
    this.services.tracing?.noteSource(request, name);
    // A browser sends the console's session here too, and no description may read it.
    if (request.headers.cookie) delete request.headers.cookie;
    const caller = { address: () => callerAddress(request, this.services.config.trustedProxies) };
    const { acknowledgement, reply } = await this.withBody(request, { tenant, owner: id }, (body) =>
      receiveWebhook(this.services, idOrSlug, requestOf(request, body), caller),
    );
    if (reply) return asAnswer(reply);
    return answers.data(200, acknowledgement && onTheWire(acknowledgement));
  }

  private async admitPublisher(
    request: IncomingMessage,
  ): Promise<Pick<Publication, 'authenticate'> & { sharer: Sharer }> {
    const { services } = this;
    const { authorization, cookie } = request.headers;
    const authenticate = async (): Promise<Actor> =>
      cookie
        ? identify(services, { method: 'POST', header: (name) => request.headers[name]?.toString() })
        : services.catalog.keyHolder(bearerToken(authorization), services.clock.now());
    const publisher = await rideOut(() => requirePublisher(services, authenticate));
    services.keyUses.note(publisher, services.clock.now());
    return { authenticate, sharer: sharerOf(publisher) };
  }

  private async createMessage(request: IncomingMessage, app: string, answers: Answers): Promise<Answer> {
    const { authenticate, sharer } = await this.admitPublisher(request);
    const answer = await this.withBody(request, sharer, (bytes) => {
      const whole = requestOf(request, bytes);
      const json = textOf(whole.body);
      return this.messages.create({
        authenticate,
        app: unescape(app),
        request: whole,
        json,
        body: parseJson(json),
      });
    });
    return answers.svix(answer);
  }

  private async publish(request: IncomingMessage, answers: Answers): Promise<Answer> {
    const { authenticate, sharer } = await this.admitPublisher(request);
    const query = fromQuery(new URLSearchParams(request.url?.slice(PUBLISH_PATH.length)), publishRoute.input);
    const acknowledgement = await this.withBody(request, sharer, (body) =>
      publishEvent(this.services, { authenticate, query, request: requestOf(request, body) }),
    );
    return answers.data(202, onTheWire(acknowledgement));
  }
}

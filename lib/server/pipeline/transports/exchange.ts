import { Readable } from 'node:stream';
import type { Dispatcher } from 'undici';
import { type ErrorClass, isAccepted } from '@/lib/domain/delivery/delivery';
import type { HeaderMap } from '@/lib/schemes';
import { LARGE_BYTES } from '@/lib/server/platform/sharing/sharer';
import { describeError, describeStatus, describeTimeout, type Failure } from './describe-failure';
import { unpackAnswer } from './unpack-answer';

const KEPT_RESPONSE_BYTES = 4096;

type ResponseHeaders = Record<string, string | string[] | undefined>;

export interface OutboundRequest {
  method: string;
  url: URL;
  headers: HeaderMap;
  body: Buffer;
  timeoutMs: number;
  /** How much of the answer to read, where an attempt's share is too little. */
  keptBytes?: number;
  /** Asked at the last moment, once there is a connection to write to. */
  mayLeave?: (() => boolean) | undefined;
}

const LEASE_LAPSED: Failure = {
  error_class: 'interrupted',
  error: 'It was not sent, because its worker lost touch with the database first.',
};

/** All that the ledger goes by. `gone` means that the consumer wants nothing more, ever. */
export type Verdict = 'accepted' | 'try_again' | 'gone';

function verdictOf(statusCode: number): Verdict {
  if (isAccepted(statusCode)) return 'accepted';
  return statusCode === 410 ? 'gone' : 'try_again';
}

/** What came of one request. */
export interface Exchange {
  verdict: Verdict;
  status_code: number | null;
  error_class: ErrorClass | null;
  error: string | null;
  /** Until the status came, or the failure. */
  duration_ms: number;
  headers: ResponseHeaders;
  response: Buffer | null;
  response_truncated: boolean;
}

export function responseHeader({ headers }: Pick<Exchange, 'headers'>, name: string): string | null {
  const value = headers[name];
  return (Array.isArray(value) ? value[0] : value) ?? null;
}

export function answeredExchange(
  status_code: number,
  headers: ResponseHeaders,
  duration_ms: number,
  url: URL,
): Exchange {
  const location = responseHeader({ headers }, 'location');
  return {
    verdict: verdictOf(status_code),
    status_code,
    error_class: null,
    error: isAccepted(status_code) ? null : describeStatus(status_code, location, url.href),
    duration_ms,
    headers,
    response: null,
    response_truncated: false,
  };
}

export function failedExchange(failure: Failure, duration_ms: number): Exchange {
  return {
    ...failure,
    verdict: 'try_again',
    status_code: null,
    duration_ms,
    headers: {},
    response: null,
    response_truncated: false,
  };
}

class ExchangeHandler implements Dispatcher.DispatchHandler {
  private readonly started = performance.now();
  private readonly timer: NodeJS.Timeout;
  private controller: Dispatcher.DispatchController | null = null;
  private answer: Exchange | null = null;
  private ended = false;

  constructor(
    private readonly request: OutboundRequest,
    private readonly resolve: (exchange: Exchange) => void,
  ) {
    this.timer = setTimeout(() => this.giveUp(), request.timeoutMs);
  }

  onRequestStart(controller: Dispatcher.DispatchController): void {
    this.controller = controller;
    if (!this.ended && this.request.mayLeave?.() === false) this.cutShort(LEASE_LAPSED);
    // The lease lapsed, or the connection came after the timeout. Nothing may be sent that the log says was not.
    if (this.ended) controller.abort(new Error('Too late'));
  }

  onResponseStart(_: unknown, status_code: number, headers: ResponseHeaders): void {
    if (status_code >= 200)
      this.answer = answeredExchange(status_code, headers, this.elapsed(), this.request.url);
  }

  onResponseData(_: unknown, chunk: Buffer): void {
    if (!this.answer || this.ended) return;
    const { keptBytes = KEPT_RESPONSE_BYTES } = this.request;
    const kept = this.answer.response ? [this.answer.response] : [];
    const length = (kept[0]?.length ?? 0) + chunk.length;
    this.answer.response = Buffer.concat([...kept, chunk], Math.min(length, keptBytes));
    if (length > keptBytes) this.giveUp();
  }

  onResponseEnd(): void {
    if (this.answer) this.end(this.answer);
  }

  onResponseError(_: unknown, error: Error): void {
    if (!this.ended) this.cutShort(describeError(error));
  }

  private giveUp(): void {
    this.cutShort(describeTimeout(this.request.timeoutMs));
    this.controller?.abort(new Error('Not waited for'));
  }

  /** A status counts once it has arrived, whatever happens to the body. */
  private cutShort(failure: Failure): void {
    this.end(
      this.answer ? { ...this.answer, response_truncated: true } : failedExchange(failure, this.elapsed()),
    );
  }

  private end(exchange: Exchange): void {
    this.ended = true;
    clearTimeout(this.timer);
    this.resolve(this.unpacked(exchange));
  }

  private unpacked(exchange: Exchange): Exchange {
    const encoding = responseHeader(exchange, 'content-encoding');
    if (!encoding || !exchange.response) return exchange;
    const { keptBytes = KEPT_RESPONSE_BYTES } = this.request;
    const whole = unpackAnswer(exchange.response, encoding);
    const response_truncated = exchange.response_truncated || whole.length > keptBytes;
    return { ...exchange, response: Buffer.from(whole.subarray(0, keptBytes)), response_truncated };
  }

  private elapsed(): number {
    return Math.round(performance.now() - this.started);
  }
}

/** TLS keeps an encrypted copy of what it is given, so a large body is given as fast as the consumer takes it. */
function* inSlices(body: Buffer): Generator<Buffer> {
  for (let start = 0; start < body.length; start += LARGE_BYTES)
    yield body.subarray(start, start + LARGE_BYTES);
}

/** Never rejects and follows no redirect. The timeout covers the lookup, the connection and the body. */
export function exchange(dispatcher: Dispatcher, request: OutboundRequest): Promise<Exchange> {
  const { method, url } = request;
  const { length } = request.body;
  const isLarge = length > LARGE_BYTES;
  const headers = isLarge ? { ...request.headers, 'content-length': String(length) } : request.headers;
  const body = isLarge ? Readable.from(inSlices(request.body)) : request.body;
  return new Promise((resolve) => {
    dispatcher.dispatch(
      { origin: url.origin, path: url.pathname + url.search, method, headers, body, idempotent: false },
      new ExchangeHandler(request, resolve),
    );
  });
}

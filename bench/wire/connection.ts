import { connect, type Socket } from 'node:net';
import { PATIENCE_MS } from '../until';
import { httpReader } from './http-reader';
import { LOOPBACK } from './loopback';

/** A request's bytes, prepared ahead. Its parts may be shared with other requests. */
export type RawRequest = readonly Buffer[];

export interface Answer {
  /** Null when the connection ended first. */
  status: number | null;
  body: Buffer;
}

const NO_ANSWER: Answer = { status: null, body: Buffer.alloc(0) };
const CLOSES = /\r\nconnection: *close/i;

/** A keep-alive connection that carries one request at a time, and is opened again when it has ended. */
export class Connection {
  #socket: Socket | undefined;
  #answer: ((answer: Answer) => void) | undefined;

  constructor(private readonly port: number) {}

  send(request: RawRequest): Promise<Answer> {
    const socket = (this.#socket ??= this.#open());
    socket.cork();
    for (const part of request) socket.write(part);
    socket.uncork();
    return new Promise((resolve) => (this.#answer = resolve));
  }

  close(): void {
    this.#socket?.destroy();
    this.#socket = undefined;
    this.#answer?.(NO_ANSWER);
  }

  #open(): Socket {
    const socket = connect({ host: LOOPBACK, port: this.port, noDelay: true, timeout: PATIENCE_MS });
    const end = (): void => {
      if (this.#socket === socket) this.close();
    };
    const read = httpReader((head, body) => {
      this.#answer?.({ status: Number(head.slice(9, 12)), body });
      if (CLOSES.test(head)) end();
    });
    return socket.on('data', read).on('error', end).on('end', end).on('timeout', end);
  }
}

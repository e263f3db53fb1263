import { setTimeout as sleep } from 'node:timers/promises';
import { PATIENCE_MS } from '../until';
import { Connection, type RawRequest } from './connection';

const FIRST_WAIT_MS = 10;
const LONGEST_WAIT_MS = 2000;

/** Posts as a provider does: again after a 503 or a lost connection, until the event is acknowledged. */
export class Sender {
  /** How many requests got a 503 or no answer, and were sent again. */
  retries = 0;
  readonly #all: Connection[];
  readonly #idle: Connection[];
  readonly #waiting: ((connection: Connection) => void)[] = [];
  #lastAcknowledged = performance.now();
  #closed = false;

  constructor(port: number, connections: number) {
    this.#all = Array.from({ length: connections }, () => new Connection(port));
    this.#idle = [...this.#all];
  }

  /** Sends on the first connection that is free. */
  async post(request: RawRequest): Promise<void> {
    const connection =
      this.#idle.shift() ?? (await new Promise<Connection>((take) => this.#waiting.push(take)));
    await this.#insist(connection, request);
    const next = this.#waiting.shift();
    if (next) next(connection);
    else this.#idle.push(connection);
  }

  /** Keeps every connection busy until all the requests are acknowledged. */
  async flood(requests: readonly RawRequest[]): Promise<void> {
    const shared = requests.values();
    await Promise.all(
      this.#all.map(async (connection) => {
        for (const request of shared) await this.#insist(connection, request);
      }),
    );
  }

  close(): void {
    this.#closed = true;
    for (const connection of this.#all) connection.close();
  }

  async #insist(connection: Connection, request: RawRequest): Promise<void> {
    for (let wait = FIRST_WAIT_MS; !this.#closed; wait = Math.min(wait * 2, LONGEST_WAIT_MS)) {
      const { status, body } = await connection.send(request);
      if (status === 200 || status === 202) {
        this.#lastAcknowledged = performance.now();
        return;
      }
      if ((status !== 503 && status !== null) || performance.now() - this.#lastAcknowledged > PATIENCE_MS) {
        throw new Error(`An event was not acknowledged: ${status ?? 'no answer'} ${body.toString()}`);
      }
      this.retries++;
      await sleep(wait);
    }
    throw new Error('The sender was closed.');
  }
}

import type { IncomingMessage } from 'node:http';
import { Refusal } from '@/lib/domain/refusal';

const MIB = 1024 * 1024;
/** Bodies in memory at once. Storing one takes a few copies of it, so this is well below what the process may use. */
const BUDGET_BYTES = 96 * MIB;
/** Large bodies leave room, so that a flood of them does not turn ordinary events away. */
const LARGE = { from: MIB, budgetBytes: 76 * MIB };
/** What any request counts for, which bounds their number too. */
const REQUEST_BYTES = 8 * 1024;
/** A refused upload is discarded for this long, so that its sender gets to read the answer, and is then cut off. */
const LINGER_MS = 2000;

function discard(request: IncomingMessage): void {
  const timer = setTimeout(() => request.socket.destroy(), LINGER_MS).unref();
  request.once('end', () => clearTimeout(timer)).resume();
}

/** Bounds the memory that request bodies take. Bytes are charged as they arrive, so a slow sender reserves nothing. */
export class BodyReader {
  private usedBytes = 0;

  /** Reads the body and keeps it charged until `use` is done with it. */
  async with<T>(request: IncomingMessage, limit: number, use: (body: Buffer) => Promise<T>): Promise<T> {
    const charge = { bytes: REQUEST_BYTES };
    this.usedBytes += REQUEST_BYTES;
    try {
      return await use(await this.read(request, limit, charge));
    } finally {
      this.usedBytes -= charge.bytes;
    }
  }

  private problem(length: number, limit: number): Refusal | null {
    if (length > limit)
      return new Refusal('too_large', `The body is larger than the limit of ${limit / MIB} MiB.`);
    const isOver = this.usedBytes > (length >= LARGE.from ? LARGE.budgetBytes : BUDGET_BYTES);
    return isOver ? new Refusal('unavailable', 'Reprise is overloaded. Try again in a moment.') : null;
  }

  private read(request: IncomingMessage, limit: number, charge: { bytes: number }): Promise<Buffer> {
    return new Promise((resolve, reject) => {
      const chunks: Buffer[] = [];
      let length = 0;
      const refuseIfDue = (expected: number): boolean => {
        const problem = this.problem(expected, limit);
        if (!problem) return false;
        chunks.length = 0;
        discard(request.off('data', onData));
        reject(problem);
        return true;
      };
      const onData = (chunk: Buffer): void => {
        length += chunk.length;
        charge.bytes += chunk.length;
        this.usedBytes += chunk.length;
        chunks.push(chunk);
        refuseIfDue(length);
      };
      const cutOff = (): void => reject(new Refusal('timeout', 'The request ended before its body did.'));
      if (request.destroyed) return cutOff();
      if (refuseIfDue(Number(request.headers['content-length'] ?? 0))) return;
      request
        .on('data', onData)
        .on('end', () =>
          resolve(chunks.length === 1 && chunks[0] ? chunks[0] : Buffer.concat(chunks.splice(0))),
        )
        .on('error', cutOff);
    });
  }
}

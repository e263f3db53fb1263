import type { IncomingMessage } from 'node:http';
import { Refusal } from '@/lib/domain/refusal';
import type { Log } from '@/lib/server/platform/runtime/log';
import { FairMemory } from '@/lib/server/platform/sharing/fair-memory';
import { LARGE_BYTES, type Sharer } from '@/lib/server/platform/sharing/sharer';
import { noteShed } from '@/lib/server/platform/sharing/shedding';
import { groupBy } from '@/lib/util/group-by';
import { LIMITS, LINGER_MS } from './server';

const MIB = 1024 * 1024;
/** Bodies in memory at once. Storing one takes a few copies of it, so this is well below what the process may use. */
const BUDGET_BYTES = 128 * MIB;
/** An upload that is still arriving after this long gives way to those that are not so slow. */
const SLOW_MS = 1000;
/** What any request counts for, which bounds their number too. */
const REQUEST_BYTES = 8 * 1024;

const UTF8 = new TextDecoder();

const overloaded = (): Refusal => new Refusal('unavailable', 'Reprise is overloaded. Try again in a moment.');

const tooLarge = (limit: number): Refusal =>
  new Refusal('too_large', `The body is larger than the limit of ${limit / MIB} MiB.`);

const stalled = (): Refusal =>
  new Refusal('timeout', `Nothing of the body arrived for ${LIMITS.headersTimeout / 1000} s.`);

function discard(request: IncomingMessage): void {
  const timer = setTimeout(() => request.socket.destroy(), LINGER_MS).unref();
  request
    .removeAllListeners('data')
    .once('end', () => clearTimeout(timer))
    .resume();
}

interface Upload {
  sharer: Sharer;
  startedAt: number;
  charged: number;
  refuse?: (refusal: Refusal) => void;
  silence?: NodeJS.Timeout;
}

/** Of one owner's uploads, oldest first. The newest give way, or a crowd would keep one another from ever finishing. */
function firstToGo(uploads: Upload[]): Upload | undefined {
  const slowBefore = performance.now() - SLOW_MS;
  return (
    uploads.findLast(({ startedAt }, index) => index > 0 && startedAt < slowBefore) ??
    uploads.findLast(({ charged }) => charged >= LARGE_BYTES) ??
    uploads.at(-1)
  );
}

/**
 * Bounds the memory that request bodies take, and shares it between tenants and then their sources or keys. Bytes are
 * charged as they arrive, so a slow sender reserves nothing. When someone runs out of room, uploads are cut off from
 * whoever is furthest over their share, who need not be the newcomer.
 */
export class BodyReader {
  private readonly memory = new FairMemory(BUDGET_BYTES);
  private readonly arriving = new Set<Upload>();

  constructor(private readonly log: Log) {}

  /** Reads the body and keeps it charged until `use` is done with it. */
  async with<T>(
    request: IncomingMessage,
    sharer: Sharer,
    limit: number,
    use: (body: Buffer) => Promise<T>,
  ): Promise<T> {
    const upload = { sharer, startedAt: performance.now(), charged: 0 };
    try {
      return await use(await this.read(request, limit, upload));
    } finally {
      this.free(upload);
    }
  }

  private charge(upload: Upload, bytes: number): void {
    upload.charged += bytes;
    this.memory.charge(upload.sharer, bytes);
    while (upload.charged > 0 && this.memory.roomFor(upload.sharer) < 0) this.cutOffOne(upload);
  }

  private cutOffOne(newcomer: Upload): void {
    const byOwner = groupBy([...this.arriving], ({ sharer }) => sharer.owner);
    const room = ([{ sharer }]: [Upload, ...Upload[]]): number => this.memory.roomFor(sharer);
    const [furthestOver = []] = [...byOwner.values()].sort((a, b) => room(a) - room(b));
    const { sharer, refuse } = firstToGo(furthestOver) ?? newcomer;
    noteShed(this.log, 'body_memory', sharer);
    refuse?.(overloaded());
  }

  private free(upload: Upload): void {
    clearTimeout(upload.silence);
    this.memory.charge(upload.sharer, -upload.charged);
    upload.charged = 0;
    this.arriving.delete(upload);
  }

  private read(request: IncomingMessage, limit: number, upload: Upload): Promise<Buffer> {
    return new Promise((resolve, reject) => {
      const declared = Number(request.headers['content-length'] ?? 0);
      const chunks: Buffer[] = [];
      let length = 0;
      upload.refuse = (refusal) => {
        chunks.length = 0;
        this.free(upload);
        discard(request);
        reject(refusal);
      };
      const cutOff = (): void => reject(new Refusal('timeout', 'The request ended before its body did.'));
      if (request.destroyed) return cutOff();
      if (declared > limit) return upload.refuse(tooLarge(limit));
      const take = (chunk: Buffer, charged = chunk.length): void => {
        upload.silence?.refresh();
        length += chunk.length;
        chunks.push(chunk);
        if (length > limit) upload.refuse?.(tooLarge(limit));
        else this.charge(upload, charged);
      };
      const end = (): void => {
        clearTimeout(upload.silence);
        this.arriving.delete(upload);
        resolve(chunks.length === 1 && chunks[0] ? chunks[0] : Buffer.concat(chunks.splice(0)));
      };
      this.arriving.add(upload);
      // A small body usually comes with its headers, and then needs neither a timer nor the stream's events.
      if (declared > 0 && request.readableLength === declared) {
        take(request.read() as Buffer, declared + REQUEST_BYTES);
        return end();
      }
      upload.silence = setTimeout(() => upload.refuse?.(stalled()), LIMITS.headersTimeout);
      request.on('data', take).on('end', end).on('error', cutOff);
      this.charge(upload, REQUEST_BYTES);
    });
  }
}

export function parseJson(text: string): Record<string, unknown> {
  let value: unknown;
  try {
    value = text === '' ? {} : JSON.parse(text);
  } catch {
    throw new Refusal('invalid_request', 'The body is not valid JSON.');
  }
  if (typeof value === 'object' && value !== null && !Array.isArray(value))
    return value as Record<string, unknown>;
  throw new Refusal('invalid_request', 'The body must be a JSON object.');
}

export const textOf = (body: Buffer): string => UTF8.decode(body);

import { brotliCompressSync, brotliDecompressSync, constants } from 'node:zlib';

/** Below this, compressing costs more time than it saves disk; above it, it would stall the process. */
const WORTH_IT_BYTES = { least: 1800, most: 1024 * 1024 };

/** On webhooks this shrinks nearly as much as deflate's fastest level, in about half the time. */
const params = { [constants.BROTLI_PARAM_QUALITY]: 0, [constants.BROTLI_PARAM_LGWIN]: 16 };

/** Output up to this size comes from Buffer's pool, where Node's default would allocate 16 KB for each call. */
const POOLED_BYTES = 4000;

/** Null when the bytes are better stored as they are. */
export function compress(parts: Buffer[]): Buffer | null {
  const length = parts.reduce((sum, part) => sum + part.length, 0);
  const isWorthIt = length >= WORTH_IT_BYTES.least && length <= WORTH_IT_BYTES.most;
  const chunkSize = Math.max(POOLED_BYTES, length >> 3);
  return isWorthIt ? brotliCompressSync(Buffer.concat(parts), { params, chunkSize }) : null;
}

export function decompress(compressed: Buffer): Buffer {
  return brotliDecompressSync(compressed);
}

import { brotliCompressSync, brotliDecompressSync, constants } from 'node:zlib';

/** Below this, compressing costs more time than it saves disk; above it, it would stall the process. */
const WORTH_IT_BYTES = { least: 1800, most: 1024 * 1024 };

/** On webhooks this shrinks nearly as much as deflate's fastest level, in about half the time. */
const FAST = { params: { [constants.BROTLI_PARAM_QUALITY]: 0, [constants.BROTLI_PARAM_LGWIN]: 16 } };

/** Null when the bytes are better stored as they are. */
export function compress(plain: Buffer): Buffer | null {
  const isWorthIt = plain.length >= WORTH_IT_BYTES.least && plain.length <= WORTH_IT_BYTES.most;
  return isWorthIt ? brotliCompressSync(plain, FAST) : null;
}

export function decompress(compressed: Buffer): Buffer {
  return brotliDecompressSync(compressed);
}

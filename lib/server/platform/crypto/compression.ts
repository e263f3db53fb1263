import { brotliCompressSync, brotliDecompressSync, type BrotliOptions, constants } from 'node:zlib';

/** Below this, compressing costs more time than it saves disk; above it, it would stall the process. */
const WORTH_IT_BYTES = { least: 1800, most: 1024 * 1024 };

/** Output up to this size comes from Buffer's pool. Node's default allocates 16 KB for each call. */
const SMALL_BYTES = 4000;

/** The fastest level suits most webhooks, but its fixed codes waste a twentieth of a small one. */
const optionsFor = (length: number): BrotliOptions => ({
  chunkSize: Math.max(SMALL_BYTES, length >> 3),
  params: {
    [constants.BROTLI_PARAM_QUALITY]: length < SMALL_BYTES ? 1 : 0,
    [constants.BROTLI_PARAM_LGWIN]: 16,
  },
});

/** Null when the bytes are better stored as they are. */
export function compress(parts: Buffer[]): Buffer | null {
  const length = parts.reduce((sum, part) => sum + part.length, 0);
  const isWorthIt = length >= WORTH_IT_BYTES.least && length <= WORTH_IT_BYTES.most;
  return isWorthIt ? brotliCompressSync(Buffer.concat(parts), optionsFor(length)) : null;
}

export function decompress(compressed: Buffer): Buffer {
  return brotliDecompressSync(compressed);
}

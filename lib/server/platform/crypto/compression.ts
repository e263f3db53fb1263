import {
  brotliCompressSync,
  brotliDecompressSync,
  constants,
  deflateRawSync,
  inflateRawSync,
} from 'node:zlib';
import { COMMON_PHRASES as dictionary } from './common-phrases';

/** These numbers are stored. */
const PACKING = { none: 0, brotli: 1, deflate: 2 };

/** Below this, compressing costs more time than it saves disk; above it, it would stall the process. */
const WORTH_IT_BYTES = { least: 1800, most: 1024 * 1024 };

/** Up to here, deflate with a dictionary gives a quarter less than Brotli. Beyond, it gains little and takes far longer. */
const SMALL_BYTES = 4096;

/** Output up to this size comes from Buffer's pool, where Node's default would allocate 16 KB for each call. */
const POOLED_BYTES = 4000;

/** The window just holds the dictionary and a small value, as a larger one takes longer to set up. */
const DEFLATE = { dictionary, windowBits: 13, memLevel: 6, chunkSize: POOLED_BYTES };
const BROTLI = { [constants.BROTLI_PARAM_QUALITY]: 0, [constants.BROTLI_PARAM_LGWIN]: 16 };

/** `packing` is what `decompress` needs to know. */
export function compress(parts: Buffer[]): { packing: number; packed: Buffer | Buffer[] } {
  const length = parts.reduce((sum, part) => sum + part.length, 0);
  if (length < WORTH_IT_BYTES.least || length > WORTH_IT_BYTES.most)
    return { packing: PACKING.none, packed: parts };
  const whole = Buffer.concat(parts);
  if (length <= SMALL_BYTES) return { packing: PACKING.deflate, packed: deflateRawSync(whole, DEFLATE) };
  const chunkSize = Math.max(POOLED_BYTES, length >> 3);
  return { packing: PACKING.brotli, packed: brotliCompressSync(whole, { params: BROTLI, chunkSize }) };
}

export function decompress(packing: number, packed: Buffer): Buffer {
  if (packing === PACKING.none) return packed;
  return packing === PACKING.deflate ? inflateRawSync(packed, { dictionary }) : brotliDecompressSync(packed);
}

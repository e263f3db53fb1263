import { timingSafeEqual } from 'node:crypto';

/** Whether any presented signature is the expected one. The time taken gives away only its length. */
export function includesSignature(presented: readonly string[], expected: string): boolean {
  const wanted = Buffer.from(expected);
  return presented.some((signature) => {
    const given = Buffer.from(signature);
    return given.length === wanted.length && timingSafeEqual(given, wanted);
  });
}

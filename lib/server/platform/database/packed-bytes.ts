import { intArray } from './unnest';

/**
 * Many values as one binary parameter, with where each starts (from 1) and how long it is, for `substring`.
 * As a column of `unnest`, PostgreSQL would copy each several times, and spill the large ones to disk.
 */
export function packBytes(values: readonly Buffer[]): [bytes: Buffer, starts: Buffer, lengths: Buffer] {
  let next = 1;
  const lengths = values.map(({ length }) => length);
  const starts = lengths.map((length) => (next += length) - length);
  return [
    values.length === 1 && values[0] ? values[0] : Buffer.concat(values),
    intArray(starts),
    intArray(lengths),
  ];
}

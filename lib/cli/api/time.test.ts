import fc from 'fast-check';
import { expect, test } from 'vitest';
import { readTime } from './time';

const NOW = new Date('2027-01-02T12:00:00Z');

test.each([
  ['2027-01-02T03:04:05.678Z', '2027-01-02T03:04:05.678Z'],
  ['2027-01-02t03:04z', '2027-01-02T03:04:00.000Z'],
  [' 2027-01-02  3:04 UTC ', '2027-01-02T03:04:00.000Z'],
  ['2027-01-02 03:04:05 +0530', '2027-01-01T21:34:05.000Z'],
  ['2027-01-02 03:04:05.123456-08', '2027-01-02T11:04:05.123Z'],
  ['2027-01-02 UTC', '2027-01-02T00:00:00.000Z'],
  ['2h', '2027-01-02T10:00:00.000Z'],
  ['1.5d ago', '2027-01-01T00:00:00.000Z'],
  ['now', '2027-01-02T12:00:00.000Z'],
])('%s is %s', (text, iso) => {
  expect(readTime(text, NOW)).toBe(iso);
});

test.each([
  ['2027-01-02', 'no zone'],
  ['2027-01-02T03:04:05', 'no zone'],
  ['01/02/2027 03:04Z', 'ambiguous'],
  ['1.2.27', 'ambiguous'],
  ['2027-01-02 03:04 CST', 'zone must be'],
  ['2027-01-02-03', 'no zone'],
  ['2027-02-30T00:00Z', 'no such day'],
  ['99999999999d', 'before 1970'],
  ['3M', 'ambiguous'],
  ['1798859045', 'not a time'],
  ['', 'not a time'],
])('%j is refused: %s', (text, cause) => {
  expect(() => readTime(text, NOW)).toThrow(cause);
});

test('a time in any offset is the same instant', () => {
  const dates = fc.date({ min: new Date('1971-01-01Z'), max: new Date('2999-01-01Z'), noInvalidDate: true });
  const property = fc.property(dates, fc.integer({ min: -720, max: 840 }), (date, minutes) => {
    const local = new Date(date.getTime() + minutes * 60_000).toISOString().slice(0, -1);
    const offset =
      (minutes < 0 ? '-' : '+') + new Date(Math.abs(minutes) * 60_000).toISOString().slice(11, 16);
    expect(readTime(local + offset, NOW)).toBe(date.toISOString());
  });
  fc.assert(property, { seed: 1 });
});

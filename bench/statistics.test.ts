import { expect, test } from 'vitest';
import { median, paceOf, quantile } from './statistics';

test('the median orders numbers as numbers, and splits an even count', () => {
  expect(median([100, 9, 20])).toBe(20);
  expect(median([100, 9, 20, 10])).toBe(15);
  expect(median([7])).toBe(7);
});

test('quantiles run from the least value to the greatest', () => {
  const values = Array.from({ length: 101 }, (_, index) => 100 - index);
  expect([0, 0.99, 1].map((share) => quantile(values, share))).toEqual([0, 99, 100]);
  expect(() => quantile([], 0.5)).toThrow('at least one value');
});

test('a pace counts the gaps, after the earliest that are skipped', () => {
  expect(paceOf([80, 0, 40])).toBe(25);
  expect(paceOf([5080, 0, 5000, 1, 5040], 2)).toBe(25);
});

import { expect, test } from 'vitest';
import { type Figure, summarize, within } from './figure';

const rounds = (values: number[], rest: Partial<Figure> = {}) =>
  values.map((value) => ({ name: 'rate', unit: '/s', value, ...rest }));

test('rounds are merged by name, and their median is judged', () => {
  const figures = [...rounds([2, 9, 2.5], { target: { min: 3 } }), ...rounds([1, 3], { name: 'other' })];
  expect(summarize(figures)).toMatchObject([
    { name: 'rate', value: 2.5, rounds: [2, 9, 2.5], met: false },
    { name: 'other', value: 2, met: null },
  ]);
});

test.each([
  [1899, false],
  [1900, true],
  [2100, true],
  [2101, false],
  [NaN, false],
])('%d is within 5%% of 2,000: %s', (value, met) => {
  expect(summarize(rounds([value], { target: within(5, 2000) }))[0]?.met).toBe(met);
});

test('one bad round is not hidden where the worst counts', () => {
  expect(summarize(rounds([0, 1, 0], { target: { max: 0 }, worst: true }))[0]?.met).toBe(false);
});

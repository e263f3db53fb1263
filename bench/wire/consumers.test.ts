import { expect, test } from 'vitest';
import { queueing, shedding } from './consumers';

test('a queueing consumer serves in turn, and saves up nothing while idle', () => {
  const consumer = queueing(100);
  expect([0, 0, 5, 1000, 1000].map((now) => consumer(now).afterMs)).toEqual([10, 20, 25, 10, 20]);
});

test('a shedding consumer accepts its capacity and one burst, and no more', () => {
  const accepted = (gapMs: number) => {
    const consumer = shedding(200);
    const replies = Array.from({ length: 10_000 / gapMs + 1 }, (_, index) => consumer(index * gapMs));
    return replies.filter(({ status }) => status === 200).length;
  };
  expect(accepted(5)).toBe(2001);
  expect(accepted(1.25)).toBe(2050);
});

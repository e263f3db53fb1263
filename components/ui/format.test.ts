import { expect, it } from 'vitest';
import { formatDuration, formatInstant, formatRelative, shortId } from './format';

it.each([
  [240, '240 ms'],
  [1500, '1.5 s'],
  [59_600, '1 min'],
  [725_000, '12 min 5 s'],
  [86_400_000 + 60_000, '1 d'],
])('says %d ms as %s', (milliseconds, text) => {
  expect(formatDuration(milliseconds)).toBe(text);
});

it('gives times in UTC, with the year when it is another', () => {
  expect(formatInstant('2027-01-02T00:04:05+01:00', '2027-06-01')).toBe('Jan 1, 23:04:05 UTC');
  expect(formatInstant('2026-12-31T23:59:59.999Z', '2027-01-01')).toBe('Dec 31 2026, 23:59:59 UTC');
});

it('does not call a time a second ahead of the clock the future', () => {
  expect([1000, -300_000, 7_200_000].map((time) => formatRelative(time, 0))).toEqual([
    'just now',
    '5 min ago',
    'in 2 h',
  ]);
});

it('shortens ids to digits that tell them apart', () => {
  expect(shortId('evt_01a2d4969ff5355cdd26800000000000')).toBe('evt_…355cdd268000…');
  expect(shortId('dlv_01a2d4969ff5355cdd26800000020000')).toBe('dlv_…26800000020000');
  expect(shortId('INC-8472')).toBe('INC-8472');
});

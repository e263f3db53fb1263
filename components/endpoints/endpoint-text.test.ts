import fc from 'fast-check';
import { expect, it } from 'vitest';
import { formatSchedule, parseHeaders, parseSchedule } from './endpoint-text';

it('reads back any schedule that it writes, so that saving a form changes no wait', () => {
  const wait = fc.oneof(
    fc.nat(7 * 86_400),
    fc.nat(168).map((hours) => hours * 3600),
    fc.nat(10_000).map((milliseconds) => milliseconds / 1000),
  );
  fc.assert(
    fc.property(fc.array(wait), (schedule) => {
      expect(parseSchedule(formatSchedule(schedule))).toEqual(schedule);
    }),
    { seed: 1 },
  );
});

it('reads waits as people type them, and names one that it cannot read', () => {
  expect(parseSchedule(' 30, 5 min,1.5H , 1d,')).toEqual([30, 300, 5400, 86_400]);
  expect(() => parseSchedule('1m, soon')).toThrow('"soon" is not a wait');
});

it('reads headers, and refuses a line that would be lost', () => {
  expect(parseHeaders('Authorization: Basic a:b\r\n\r\n X-Team :billing ')).toEqual({
    authorization: 'Basic a:b',
    'x-team': 'billing',
  });
  expect(() => parseHeaders('a: 1\nBearer x')).toThrow('line 2');
  expect(() => parseHeaders('A: 1\na: 2')).toThrow('given twice');
});

import fc from 'fast-check';
import { expect, it } from 'vitest';
import { digitsAt } from './json-text';

function numbersIn(value: unknown, path: string[] = []): [string[], number][] {
  if (typeof value === 'number') return [[path, value]];
  if (typeof value !== 'object' || value === null) return [];
  return Object.entries(value).flatMap(([key, member]) => numbersIn(member, [...path, key]));
}

it('finds every number of any JSON, however it is spaced', () => {
  const text = fc.string({
    unit: fc.constantFrom('"', '\\', '{', '}', '[', ']', ',', ':', '0', '1', 'é'),
    maxLength: 3,
  });
  const { value } = fc.letrec((tie) => ({
    value: fc.oneof(
      { maxDepth: 4 },
      fc.oneof(fc.double({ noNaN: true, noDefaultInfinity: true }), text),
      fc.array(tie('value'), { maxLength: 4 }),
      fc.dictionary(text, tie('value'), { maxKeys: 4 }),
    ),
  }));
  fc.assert(
    fc.property(value, fc.constantFrom('', '\t', '\r\n '), (root, space) => {
      const json = JSON.stringify(root, null, space);
      for (const [path, number] of numbersIn(root)) expect(digitsAt(json, path)).toBe(JSON.stringify(number));
    }),
    { seed: 7, numRuns: 500 },
  );
});

it('takes the last of duplicate keys, however they are spelled', () => {
  expect(digitsAt('{"a":{"n":1.5},"\\u0061" : {"n":2.5,"n" : 3.50}}', ['a', 'n'])).toBe('3.50');
});

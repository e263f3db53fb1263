import fc from 'fast-check';
import { expect, test } from 'vitest';
import { facts, table } from './table';

test('columns line up around wide characters, and numbers to the right', () => {
  const rows = [
    { name: '請求', count: 1204, note: null },
    { name: 'billing', count: 7, note: 'x'.repeat(101) },
  ];
  const columns = {
    NAME: (row: (typeof rows)[number]) => row.name,
    COUNT: (row: (typeof rows)[number]) => row.count,
    NOTE: (row: (typeof rows)[number]) => row.note,
  };
  expect(table(columns, rows).split('\n')).toEqual([
    'NAME     COUNT  NOTE',
    '請求     1,204  -',
    `billing      7  ${'x'.repeat(99)}…`,
  ]);
});

test('no text adds a line or a control character', () => {
  const unit = fc.oneof(
    fc.string({ unit: 'binary', maxLength: 1 }),
    fc.constantFrom(...'\n\r\t\u001b\u009b\u2028\u202e'.split('')),
  );
  const property = fc.property(fc.string({ unit, minLength: 1 }), (text) => {
    const lines = `${table({ A: () => text }, [0])}\n${facts({ A: `.${text}` })}`.split('\n');
    expect(lines).toHaveLength(3);
    expect(lines.join('')).not.toMatch(/[\p{Cc}\u2028\u202e]/u);
  });
  fc.assert(property, { seed: 1, numRuns: 500 });
});

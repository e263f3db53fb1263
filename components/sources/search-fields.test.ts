import { expect, test } from 'vitest';
import { readSearchFields, writeSearchFields } from './search-fields';

test('search fields are read as they are typed, and as they are written', () => {
  const fields = { email: 'customer.email', order: 'data.id' };
  expect(readSearchFields(' email = customer.email\r\n\r\norder:data.id,')).toEqual(fields);
  expect(readSearchFields(writeSearchFields(fields))).toEqual(fields);
});

test('a line with no name, or a name twice, is refused', () => {
  expect(() => readSearchFields('customer.email')).toThrow(/a name and a path/);
  expect(() => readSearchFields('a: b\na: c')).toThrow(/twice/);
});

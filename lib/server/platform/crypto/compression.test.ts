import { createHash } from 'node:crypto';
import { createRequire } from 'node:module';
import { expect, test } from 'vitest';
import { COMMON_PHRASES } from './common-phrases';
import { compress, decompress } from './compression';

const kinds: { examples: object[] }[] = createRequire(import.meta.url)('@octokit/webhooks-examples');
const examples = kinds.flatMap((kind) => kind.examples.map((one) => Buffer.from(JSON.stringify(one))));

function stored(plain: Buffer) {
  const { packing, packed } = compress([plain.subarray(0, 100), plain.subarray(100)]);
  return { packing, bytes: Buffer.concat([packed].flat()) };
}

test('the phrases that stored bytes point into have not changed', () => {
  expect(createHash('sha256').update(COMMON_PHRASES).digest('hex')).toBe(
    'c75f0ff6bf477b87a3e470a481beb4e11a5670f4f754c1f59801d195e79dc191',
  );
});

test('every value comes back whole, on both sides of each change of packing', () => {
  const text = Buffer.concat(examples);
  const noise = createHash('shake128', { outputLength: 2 ** 20 + 1 }).digest();
  const sizes = [0, 1799, 1800, 4096, 4097, 2 ** 20, 2 ** 20 + 1];
  for (const source of [text, noise]) {
    const packings = sizes.map((size) => {
      const { packing, bytes } = stored(source.subarray(0, size));
      expect(decompress(packing, bytes).equals(source.subarray(0, size))).toBe(true);
      return packing;
    });
    expect(packings).toEqual([0, 0, 2, 2, 1, 1, 0]);
  }
});

test("GitHub's small examples shrink to under a quarter", () => {
  const small = examples.filter(({ length }) => length >= 1800 && length <= 4096);
  const total = (values: Buffer[]) => Buffer.concat(values).length;
  expect(total(small.map((one) => stored(one).bytes))).toBeLessThan(total(small) / 4);
});

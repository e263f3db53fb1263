import fc from 'fast-check';

const PIECES = [
  ...Array.from('"\'\\,;:.*=&%+-/|[]{} \t\r\n\0TZe09é😀'),
  ...['\ud800', '\uFEFF', '\u202e', '__proto__', 'constructor', '1e999', '99999999999999999999', '%zz'],
];
const piece = fc.constantFrom(...PIECES);

/** Sound inputs with a few slips in them, which get further into a parser than noise does; and noise. */
export function slipsIn(...samples: string[]) {
  const slip = fc.tuple(fc.nat(), fc.nat(3), fc.oneof(piece, fc.constant('')));
  const slipped = fc
    .tuple(fc.constantFrom(...samples), fc.array(slip, { maxLength: 3 }))
    .map(([sample, slips]) =>
      slips.reduce((text, [place, cut, put]) => {
        const at = place % (text.length + 1);
        return text.slice(0, at) + put + text.slice(at + cut);
      }, sample),
    );
  return fc.oneof(
    { weight: 4, arbitrary: slipped },
    fc.string({ unit: piece }),
    fc.string({ unit: 'binary' }),
  );
}

/** Copies of a zip with one byte changed, or a stretch cut out. Half are damaged from `tail` on. */
export function damagedCopies(zip: Buffer, count: number, tail: number) {
  const place = fc.oneof(fc.nat(zip.length - 1), fc.integer({ min: tail, max: zip.length - 1 }));
  const damage = fc.tuple(fc.noBias(place), fc.integer({ min: 1, max: 255 }), fc.nat(9));
  return fc.sample(damage, { seed: 1, numRuns: count }).map(([at, bits, kind]) => {
    if (kind === 0) return Buffer.concat([zip.subarray(0, at), zip.subarray(at + bits)]);
    const copy = Buffer.from(zip);
    copy[at]! ^= bits;
    return copy;
  });
}

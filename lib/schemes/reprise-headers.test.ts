import { createHash, createHmac } from 'node:crypto';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { repriseHeaders, verifyRepriseHeaders, type DeliveryFacts } from './reprise-headers';
import { BODY, NOW, SECRET, secondsLater } from './test-support';

const HASH = createHash('sha256').update(BODY).digest();
const FACTS: DeliveryFacts = {
  event_id: 'evt_1',
  delivery_id: 'dlv_1',
  type: 'Push Hook',
  attempt: 2,
  provenance: 'rebuild',
  entity_key: 'a/b:c@d',
  sequence: '1152921506151679042',
  occurred_at: NOW,
};
const HEADERS = repriseHeaders(FACTS, HASH, [SECRET], NOW);
const passes = (headers: Record<string, string | undefined>, body = BODY, now = NOW) =>
  verifyRepriseHeaders(headers, body, [SECRET], now).ok;

describe('reprise headers', () => {
  it('follow the documented format', () => {
    const lines = [
      'reprise-event-id:evt_1',
      'reprise-delivery-id:dlv_1',
      'reprise-event-type:Push Hook',
      'reprise-attempt:2',
      'reprise-provenance:rebuild',
      'reprise-entity-key:a/b:c@d',
      'reprise-sequence:1152921506151679042',
      'reprise-occurred-at:2023-11-14T22:13:20.000Z',
    ];
    const signature = createHmac('sha256', SECRET)
      .update(['1700000000', HASH.toString('hex'), ...lines, ''].join('\n'))
      .digest('hex');
    expect(Object.entries(HEADERS).map((header) => header.join(':'))).toEqual([
      ...lines,
      `reprise-signature:t=1700000000,v1=${signature}`,
    ]);
  });

  it('carry any text through HTTP', () => {
    const text = fc.oneof(
      fc.string({ unit: 'binary', minLength: 1 }),
      fc.string({ unit: fc.constantFrom(' ', '%', '20', '\r\n', '\t'), minLength: 1 }),
    );
    fc.assert(
      fc.property(text, fc.option(text), fc.option(text), (type, entity_key, sequence) => {
        const facts = { ...FACTS, type, entity_key, sequence, occurred_at: null };
        const received = Object.fromEntries(new Headers(repriseHeaders(facts, HASH, [SECRET], NOW)));
        expect(verifyRepriseHeaders(received, BODY, [SECRET], NOW)).toEqual({ ok: true, facts });
      }),
      { seed: 5, numRuns: 300 },
    );
  });

  it('write a lone surrogate as U+FFFD', () => {
    expect(repriseHeaders({ ...FACTS, type: 'a\ud800\0' }, HASH, [SECRET], NOW)['reprise-event-type']).toBe(
      'a%EF%BF%BD%00',
    );
  });

  it.each(Object.keys(HEADERS))('fail with %s changed or removed', (name) => {
    expect(passes({ ...HEADERS, [name]: `${HEADERS[name]}0` })).toBe(false);
    expect(passes({ ...HEADERS, [name]: undefined })).toBe(false);
  });

  it('fail when a value moves to another header', () => {
    const headers = repriseHeaders({ ...FACTS, sequence: null }, HASH, [SECRET], NOW);
    expect(passes({ ...headers, 'reprise-entity-key': undefined, 'reprise-sequence': 'a/b:c@d' })).toBe(
      false,
    );
  });

  it('fail for another body or time', () => {
    expect(passes(HEADERS, `${BODY} `)).toBe(false);
    expect([-301, -300, 300, 301].map((age) => passes(HEADERS, BODY, secondsLater(age)))).toEqual([
      false,
      true,
      true,
      false,
    ]);
  });

  it('pass under either secret while rotating, and never under an empty one', () => {
    expect(passes(repriseHeaders(FACTS, HASH, ['newer', SECRET], NOW))).toBe(true);
    expect(verifyRepriseHeaders(repriseHeaders(FACTS, HASH, [''], NOW), BODY, [''], NOW).ok).toBe(false);
  });

  it('refuse made-up values without throwing', () => {
    const junk = fc.string({
      unit: fc.constantFrom('t=', 'v1=', ',', '%', '1700000000', 'é', 'a'.repeat(64)),
    });
    const changes = fc.dictionary(fc.constantFrom(...Object.keys(HEADERS)), junk, { minKeys: 1 });
    fc.assert(
      fc.property(changes, (changed) => !passes({ ...HEADERS, ...changed })),
      { seed: 6, numRuns: 400 },
    );
  });
});

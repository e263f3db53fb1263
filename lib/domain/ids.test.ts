import fc from 'fast-check';
import { expect, test } from 'vitest';
import {
  deliveriesOfEvent,
  eventIdOf,
  firstIdAt,
  idPattern,
  liveDeliveryId,
  newEventId,
  toPublicId,
  toUuid,
} from './ids';

test('ids made in one millisecond are distinct and in order', () => {
  const now = new Date();
  const ids = Array.from({ length: 20_000 }, () => newEventId(now));
  expect([...new Set(ids)].sort()).toEqual(ids);
});

test("a delivery's id holds its event and its time, and survives its public form", () => {
  const times = fc.date({ min: new Date(0), max: new Date('9999-01-01'), noInvalidDate: true });
  fc.assert(
    fc.property(times, fc.integer({ min: 1, max: 0xffff }), (time, ordinal) => {
      const eventId = newEventId(time);
      const id = liveDeliveryId(eventId, ordinal);
      const { gte, lte } = deliveriesOfEvent(eventId);
      const inOrder = [firstIdAt(time), gte, id, lte, firstIdAt(new Date(time.getTime() + 1))];
      expect(inOrder.toSorted()).toEqual(inOrder);
      expect(eventIdOf(id)).toBe(eventId);
      expect(toPublicId('dlv', id)).toMatch(idPattern('dlv'));
      expect(toUuid(toPublicId('dlv', id))).toBe(id);
    }),
    { seed: 1 },
  );
});

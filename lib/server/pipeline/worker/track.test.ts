import { expect, onTestFinished, test, vi } from 'vitest';
import { FIRST_ATTEMPTS } from '@/lib/server/ledger/queue/tracks';
import { Track } from './track';

test('new deliveries wait behind the queue, but for a moment after a claim has caught up with a crowd', () => {
  vi.useFakeTimers({ toFake: ['performance'] });
  onTestFinished(() => void vi.useRealTimers());
  const track = new Track(FIRST_ATTEMPTS);
  expect(track.isClear).toBe(true);

  track.noteDue(0);
  expect(track.isClear).toBe(false);

  track.noteCaughtUp();
  track.fetching = true;
  expect(track.isClear).toBe(true);

  vi.advanceTimersByTime(100);
  expect(track.isClear).toBe(false);
});

import { describe, expect, it } from 'vitest';
import { endOfTurn } from '@/lib/server/platform/runtime/end-of-turn';
import { LoopShare } from './loop-share';

describe('LoopShare', () => {
  it('spreads one tenant’s burst over turns, in order, and starts another tenant’s at once', async () => {
    const share = new LoopShare(2);
    const started: string[] = [];
    const take = (name: string) =>
      share.take({ tenant: name.charAt(0), owner: name }, () => Promise.resolve(started.push(name)));
    const all = ['a1', 'a2', 'a3', 'a4', 'a5', 'b1'].map(take);
    expect(started).toEqual(['a1', 'a2', 'b1']);

    await endOfTurn();
    all.push(take('a6'), take('a7'), take('b2'));
    await Promise.resolve();
    expect(started.slice(3).sort()).toEqual(['a3', 'a4', 'b2']);

    await Promise.all(all);
    expect(started.slice(6)).toEqual(['a5', 'a6', 'a7']);
  });

  it('starts what waits while earlier work has not ended, or has failed', async () => {
    const share = new LoopShare(1);
    const sharer = { tenant: 'a', owner: 'a' };
    void share.take(sharer, () => new Promise(() => undefined));
    const failing = share.take(sharer, () => Promise.reject(new Error('No')));
    const last = share.take(sharer, () => Promise.resolve('done'));

    await expect(failing).rejects.toThrow('No');
    expect(await last).toBe('done');
  });
});

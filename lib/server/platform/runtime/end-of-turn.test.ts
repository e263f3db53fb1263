import { describe, expect, it } from 'vitest';
import { endOfTurn } from './end-of-turn';

describe('endOfTurn', () => {
  it('resumes the callers of one turn in order and in step, and a later one in a later turn', async () => {
    const steps: string[] = [];
    async function work(name: string) {
      await endOfTurn();
      steps.push(`${name} checks`);
      await Promise.resolve();
      steps.push(`${name} stores`);
    }
    const first = [work('a'), work('b')];
    const later = endOfTurn().then(() => {
      setImmediate(() => steps.push('next turn'));
      return work('c');
    });
    await Promise.all([...first, later]);

    expect(steps.join(', ')).toBe('a checks, b checks, a stores, b stores, next turn, c checks, c stores');
  });
});

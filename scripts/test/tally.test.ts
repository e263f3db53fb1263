import { expect, test } from 'vitest';
import { closingLine, fromPlaywright, fromVitest, NOTHING, withOutcome } from './tally';

test('the closing line sums both runners, and a flaky test is a failed one', () => {
  const vitest = fromVitest('{"numTotalTests":10,"numPassedTests":7,"numFailedTests":1}');
  const playwright = fromPlaywright('{"stats":{"expected":3,"unexpected":1,"flaky":1,"skipped":0}}');
  expect(closingLine([vitest, playwright])).toBe('10 passed, 3 failed, 2 skipped');
});

test('a stage that fails without a failed test still counts', () => {
  expect(closingLine([withOutcome(NOTHING, true), withOutcome(NOTHING, false)])).toBe('0 passed, 1 failed');
});

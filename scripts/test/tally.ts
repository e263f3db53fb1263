export interface Tally {
  passed: number;
  failed: number;
  skipped: number;
}

export const NOTHING: Tally = { passed: 0, failed: 0, skipped: 0 };

export function fromVitest(json: string): Tally {
  const report = JSON.parse(json) as Record<`num${'Total' | 'Passed' | 'Failed'}Tests`, number>;
  const { numTotalTests: total, numPassedTests: passed, numFailedTests: failed } = report;
  return { passed, failed, skipped: total - passed - failed };
}

export function fromPlaywright(json: string): Tally {
  const { stats } = JSON.parse(json) as {
    stats: Record<'expected' | 'unexpected' | 'flaky' | 'skipped', number>;
  };
  return { passed: stats.expected, failed: stats.unexpected + stats.flaky, skipped: stats.skipped };
}

/** A stage can fail with no failed test: a lint error, a file that does not load. That counts as one. */
export function withOutcome(tally: Tally, succeeded: boolean): Tally {
  return succeeded ? tally : { ...tally, failed: Math.max(tally.failed, 1) };
}

export function closingLine(tallies: Tally[]): string {
  const sum = (key: keyof Tally): number => tallies.reduce((total, tally) => total + tally[key], 0);
  return `${sum('passed')} passed, ${sum('failed')} failed${sum('skipped') ? `, ${sum('skipped')} skipped` : ''}`;
}

import { isDeepStrictEqual } from 'node:util';
import type { Stage } from '@/examples/stage/stage';
import type { Drill } from './drill';
import { expiredSignature } from './expired-signature';
import { frozenDigest } from './frozen-digest';
import { lostAnswer } from './lost-answer';
import { rebuild } from './rebuild';

export const DRILLS = [lostAnswer, expiredSignature, frozenDigest, rebuild];

export interface DrillResult {
  title: string;
  passed: boolean;
  checks: { what: string; expected: unknown; observed: unknown; passed: boolean }[];
  /** What stopped the drill before its end. */
  error: string | null;
}

export async function runDrill({ title, run }: Drill, stage: Stage): Promise<DrillResult> {
  const checks: DrillResult['checks'] = [];
  const error = await run(stage, (what, { expected, observed }) => {
    checks.push({ what, expected, observed, passed: isDeepStrictEqual(expected, observed) });
  }).then(() => null, String);
  return { title, passed: error === null && checks.every(({ passed }) => passed), checks, error };
}

function show(value: unknown): string {
  if (Array.isArray(value)) return value.map(show).join(', ') || 'none';
  return String(value).replace(/^(sha256:.{12}).+/, '$1…');
}

export function describeResult({ title, passed, checks, error }: DrillResult): string {
  const row = (mark: string, what: string, expected: string, observed: string): string =>
    `  ${mark} ${what.padEnd(52)} ${expected.padEnd(30)} ${observed}`;
  return [
    `${passed ? 'PASS' : 'FAIL'}  ${title}`,
    row(' ', '', 'expected', 'observed'),
    ...checks.map((check) =>
      row(check.passed ? '✓' : '✗', check.what, show(check.expected), show(check.observed)),
    ),
    ...(error === null ? [] : [`  ✗ It stopped here. ${error}`]),
    '',
  ].join('\n');
}

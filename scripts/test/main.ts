import { existsSync, mkdtempSync, readFileSync, rmSync, statfsSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { runAside } from '@/scripts/run';
import { obtainChromium } from './obtain-chromium';
import { closingLine, fromPlaywright, fromVitest, NOTHING, withOutcome, type Tally } from './tally';

const IN_MEMORY = { folder: '/dev/shm', roomBytes: 8 * 2 ** 30 };
/** Version 7 takes a sixth of the time. The linter and the build use the `typescript` package, as they need its API. */
const TSC = 'node_modules/@typescript/native/bin/tsc';
/** The linter keeps 3 GB of types, close to Node's default limit. With room, the collector also runs less often. */
const ROOMY_HEAP = '--max-old-space-size=6144 --max-semi-space-size=128';

// Each test copies and removes a database of some 600 files, which costs less in memory.
if (existsSync(IN_MEMORY.folder)) {
  const { bavail, bsize } = statfsSync(IN_MEMORY.folder);
  if (bavail * bsize >= IN_MEMORY.roomBytes) process.env.TMPDIR ??= IN_MEMORY.folder;
}

const reports = mkdtempSync(join(tmpdir(), 'reprise-reports-'));

/** At the lowest priority, so that it takes only the CPU that the tests leave. */
async function check(...command: string[]): Promise<Tally> {
  return withOutcome(NOTHING, await runAside('nice', ['-n', '19', ...command], { NODE_OPTIONS: ROOMY_HEAP }));
}

async function suite(
  name: string,
  start: (report: string) => Promise<boolean>,
  read: (json: string) => Tally,
): Promise<Tally> {
  const report = join(reports, `${name}.json`);
  const succeeded = await start(report);
  if (!existsSync(report)) return withOutcome(NOTHING, false);
  return withOutcome(read(readFileSync(report, 'utf8')), succeeded);
}

function vitest(report: string): Promise<boolean> {
  return runAside('vitest', ['run', '--reporter=default', '--reporter=json', `--outputFile.json=${report}`]);
}

function playwright(report: string): Promise<boolean> {
  return runAside('playwright', ['test', '--reporter=list,json'], { PLAYWRIGHT_JSON_OUTPUT_FILE: report });
}

function browser(): Tally {
  try {
    obtainChromium();
    return NOTHING;
  } catch (error) {
    console.error((error as Error).message);
    return withOutcome(NOTHING, false);
  }
}

async function stage(
  name: string,
  work: () => Tally | Promise<Tally>,
): Promise<Tally & { name: string; seconds: number }> {
  console.log(`\n== ${name}`);
  const started = performance.now();
  return { name, ...(await work()), seconds: Math.round((performance.now() - started) / 1000) };
}

// Every stage runs even after one has failed, so that one run shows all that is wrong. The checks fill the gaps:
// installing Chromium leaves a core idle, and browser tests often wait.
const lint = stage('Lint', () => check('eslint', '--max-warnings=0', '.'));
const results = [
  await stage('Chromium', browser),
  await stage('Unit and integration tests', () => suite('vitest', vitest, fromVitest)),
  ...(await Promise.all([
    lint,
    stage('Formatting', () => check('prettier', '--check', '.')),
    stage('Types', () => check(TSC, '--noEmit')),
    stage('Browser tests', () => suite('playwright', playwright, fromPlaywright)),
  ])),
];
rmSync(reports, { recursive: true });

console.log();
// The failures are named again here, since the end of a long log may be all that is kept.
for (const { name, failures, seconds } of results) {
  console.log(`${failures.length > 0 ? 'FAILED' : 'ok    '} ${name} (${seconds} s)`);
  for (const failure of failures) console.log(`  ${failure}`);
}
console.log(closingLine(results));
process.exitCode = results.some(({ failures }) => failures.length > 0) ? 1 : 0;

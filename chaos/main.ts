import { Command } from 'commander';
import { runChaos } from './run-chaos';

const RESUME_WITHIN_MS = 15_000;

const { faults, seed } = new Command('npm run chaos --')
  .description('Breaks a loaded cluster again and again, and exits with 1 unless every guarantee held.')
  .option('--faults <n>', 'how many', Number, 200)
  .option('--seed <n>', 'decides their order, their victims and their lengths', Number, 1)
  .parse()
  .opts<{ faults: number; seed: number }>();

const seconds = (ms: number): string => `${(ms / 1000).toFixed(1)} s`;

const { checks, slowestResume, fullDisk } = await runChaos({
  faults,
  seed,
  onFault: (number, name, ms) =>
    console.error(`${number}/${faults} ${name}: sending resumed after ${seconds(ms)}`),
});
checks.push({
  claim: `Slowest return to sending, against ${seconds(RESUME_WITHIN_MS)}`,
  observed: `${seconds(slowestResume.ms)}, after ${slowestResume.name}`,
  holds: slowestResume.ms <= RESUME_WITHIN_MS,
});

console.log(`\n${faults} faults from seed ${seed}. The full disk was ${fullDisk}.`);
for (const { claim, observed, holds } of checks)
  console.log(`${holds ? 'ok    ' : 'BROKEN'} ${claim}: ${observed}`);
process.exitCode = checks.every(({ holds }) => holds) ? 0 : 1;

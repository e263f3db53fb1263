import { describeResult, type DrillResult, DRILLS, runDrill } from '@/examples/drill/run-drills';
import { freePort } from '@/examples/stage/listen';
import { withStage } from '@/examples/stage/stage';
import { type OutputOptions, printResult } from '@/lib/cli/output';
import { untilStopped } from './until-stopped';

export async function run(options: OutputOptions): Promise<void> {
  const drills: DrillResult[] = [];
  await withStage({ port: await freePort(), console: false, stopped: untilStopped() }, async (stage) => {
    for (const drill of DRILLS) drills.push(await runDrill(drill, stage));
  });

  const passes = drills.filter(({ passed }) => passed).length;
  const passed = passes === DRILLS.length;
  const report = [...drills.map(describeResult), `${passes} of ${DRILLS.length} drills passed.`].join('\n');
  printResult(options, { passed, drills }, report);
  if (!passed) throw new Error(`${DRILLS.length - passes} of the drills did not pass.`);
}

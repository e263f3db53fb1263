import { createInterface } from 'node:readline';
import { repair, serveBillingPage } from '@/examples/demo/billing-page';
import { describeIncident } from '@/examples/demo/guide';
import { keepTrafficFlowing, stageIncident } from '@/examples/demo/incident';
import { type Stage, withStage } from '@/examples/stage/stage';
import { type OutputOptions, printNotice, printResult } from '@/lib/cli/output';
import { untilStopped } from './until-stopped';

function repairOnEnter({ consumer, cleanup }: Stage): void {
  const lines = createInterface({ input: process.stdin }).on('line', () => {
    repair(consumer).then(() => printNotice('Billing is repaired. Now probe its endpoint.'), console.error);
  });
  cleanup.push(() => {
    lines.close();
    return Promise.resolve();
  });
}

export async function run(options: OutputOptions): Promise<void> {
  const stopped = untilStopped();
  printNotice('Starting a scratch Reprise, and sending it a bad day of webhooks…');
  await withStage({ port: process.env.PORT, console: true, stopped }, async (stage) => {
    const incident = await stageIncident(stage);
    const consumer_url = await serveBillingPage(stage);
    const links = Object.fromEntries(Object.entries(stage.people).map(([role, { link }]) => [role, link]));
    const guide = await describeIncident(stage, incident, consumer_url);
    keepTrafficFlowing(stage, incident);
    repairOnEnter(stage);
    printResult(options, { url: stage.url, links, consumer_url, bug_window: incident.bugWindow }, guide);
    await stopped;
  });
}

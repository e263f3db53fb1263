import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { Figure } from '../figure';
import type { Round } from '../round';
import { seedHistory } from '../seed';
import { plain } from '../systems/wirings';

const DAY_MS = 86_400_000;

/** The command line's wall time, from its start to its end, on one row and on a million. */
export async function* commands(round: Round): AsyncGenerator<Figure> {
  const count = round.size(1_000_000, 20_000);
  const size = count.toLocaleString('en');
  yield* await round.reprise(`Commands on ${size} deliveries`, plain, async (reprise) => {
    await seedHistory(await reprise.databaseUrl(), {
      count,
      endpointIds: [reprise.endpointId],
      from: new Date(Date.now() - DAY_MS),
      to: new Date(),
      statuses: ['failed'],
    });
    const figures: Figure[] = [];
    async function time(name: string, ...args: string[]): Promise<string> {
      const started = performance.now();
      const output = await reprise.command(...args);
      figures.push({ name, value: (performance.now() - started) / 1000, unit: 's' });
      return output;
    }

    const [ids, backup] = [join(reprise.directory, 'ids.txt'), join(reprise.directory, 'backup.zip')];
    await time('One page of deliveries', 'deliveries');
    await writeFile(ids, await time(`Listing ${size} ids`, 'deliveries', '--all', '--ids'));
    await time(
      'A dry run from that file',
      'select',
      '--incident',
      'BENCH',
      '--reason',
      'Timing',
      '--ids-file',
      ids,
    );
    await time('Verifying the audit trail and the history', 'audit', 'verify');
    await time('A backup', 'backup', '-o', backup);
    return figures;
  });
}

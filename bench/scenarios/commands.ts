import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { DeliveryFilter } from '@/lib/contracts/filter';
import type { Figure } from '../figure';
import type { Round } from '../round';
import { seedAndSettle } from '../seed-and-settle';
import { plain } from '../systems/wirings';

const DAY_MS = 86_400_000;
const EXPORTED_SHARE = 0.4;

/** The command line's wall time, from its start to its end, on one row and on a million. */
export async function* commands(round: Round): AsyncGenerator<Figure> {
  const count = round.size(1_000_000, 20_000);
  const size = count.toLocaleString('en');
  yield* await round.reprise(`Commands on ${size} deliveries`, plain, async (reprise) => {
    await seedAndSettle(reprise, {
      count,
      endpointIds: [reprise.endpointId],
      from: new Date(Date.now() - DAY_MS),
      to: new Date(),
      statuses: ['failed'],
    });
    const figures: Figure[] = [];
    async function time(name: string, work: () => Promise<string>, max?: number): Promise<string> {
      const started = performance.now();
      const output = await work();
      figures.push({
        name,
        value: (performance.now() - started) / 1000,
        unit: 's',
        ...(max && { target: { max } }),
      });
      return output;
    }
    const command =
      (...args: string[]) =>
      (): Promise<string> =>
        reprise.command(...args);
    const csv = (filter: DeliveryFilter) => async (): Promise<string> =>
      (await reprise.api.exportDeliveries(filter)).text();

    const [ids, backup] = [join(reprise.directory, 'ids.txt'), join(reprise.directory, 'backup.zip')];
    await time('One page of deliveries', command('deliveries'));
    await writeFile(ids, await time(`Listing ${size} ids`, command('deliveries', '--all', '--ids'), 10));
    const from = new Date(Date.now() - DAY_MS * EXPORTED_SHARE).toISOString();
    const exported = (count * EXPORTED_SHARE).toLocaleString('en');
    await time(`A CSV of ${exported}`, csv({ from }), 10);
    const select = command('select', '--incident', 'BENCH', '--reason', 'Timing', '--ids-file', ids);
    const [selection_id = ''] =
      /sel_\w+/.exec(await time('A dry run from the file of ids', select, 10)) ?? [];
    await time('Listing its ids', command('deliveries', '--selection', selection_id, '--all', '--ids'), 10);
    await time(`A CSV of ${exported} of them`, csv({ selection_id, from }), 10);
    await time('Verifying the audit trail and the history', command('audit', 'verify'));
    await time('A backup', command('backup', '-o', backup));
    return figures;
  });
}

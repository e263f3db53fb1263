import { type Columns, facts, formatCount, formatTime, table } from '@/lib/cli/api/table';
import { connect } from '@/lib/cli/connect';
import { type OutputOptions, printResult } from '@/lib/cli/output';
import type { Capacity } from '@/lib/contracts/retention';

const COLUMNS: Columns<Capacity['purge'][number]> = {
  CLASS: ({ retention_class }) => retention_class,
  STAGE: ({ stage }) => stage,
  DAYS: ({ days }) => days,
  PURGED: ({ purged }) => purged,
  KEPT: ({ kept }) => kept,
  'BEHIND SINCE': ({ behind_since }) => formatTime(behind_since),
};

const mebibytes = (bytes: number): string => `${formatCount(Math.round(bytes / 2 ** 20))} MiB`;

export async function run(options: OutputOptions): Promise<void> {
  const capacity = await connect().getCapacity({});
  const { database_bytes, free_bytes, events, events_per_day, projection, purge } = capacity;
  const summary = facts({
    Database: mebibytes(database_bytes),
    'Free on its disk': free_bytes === null ? null : mebibytes(free_bytes),
    Events: events,
    'Events a day': Math.round(events_per_day),
    ...Object.fromEntries(projection.slice(1).map(({ days, bytes }) => [`In ${days} d`, mebibytes(bytes)])),
  });
  printResult(options, capacity, `${summary}\n\n${table(COLUMNS, purge)}`);
}

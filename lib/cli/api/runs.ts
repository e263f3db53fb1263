import { connect } from '@/lib/cli/connect';
import type { Run } from '@/lib/contracts/runs';
import { type ListOptions, printList } from './print-list';
import { COUNT_COLUMNS } from './run-text';
import { type Columns, formatTime } from './table';

const COLUMNS: Columns<Run> = {
  ID: ({ id }) => id,
  STARTED: ({ started_at }) => formatTime(started_at),
  STATUS: ({ status }) => status,
  KIND: ({ kind }) => kind,
  INCIDENT: ({ incident }) => incident,
  ...COUNT_COLUMNS,
};

export async function run(options: ListOptions & { incident?: string; unfinished?: boolean }): Promise<void> {
  const { incident, unfinished } = options;
  const api = connect();
  await printList(options, {
    noun: 'runs',
    columns: COLUMNS,
    fetchPage: (page) => api.listRuns({ incident, finished: unfinished ? false : undefined, ...page }),
  });
}

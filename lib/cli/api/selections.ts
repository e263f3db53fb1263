import { connect } from '@/lib/cli/connect';
import type { RequestOf } from '@/lib/client';
import type { Selection } from '@/lib/contracts/selections';
import { type ListOptions, printList } from './print-list';
import { printSelection } from './selection-text';
import { type Columns, formatTime } from './table';

type Options = ListOptions & Pick<RequestOf<'listSelections'>, 'status' | 'incident'>;

const COLUMNS: Columns<Selection> = {
  ID: ({ id }) => id,
  CREATED: ({ created_at }) => formatTime(created_at),
  STATUS: ({ status }) => status,
  KIND: ({ kind }) => kind,
  COUNT: ({ count }) => count,
  INCIDENT: ({ incident }) => incident,
  'REQUESTED BY': ({ requested_by }) => requested_by,
  REASON: ({ reason }) => reason,
};

export async function run(id: string | undefined, options: Options): Promise<void> {
  const { status, incident } = options;
  const api = connect();
  if (id !== undefined) {
    printSelection(options, await api.getSelection({ id }));
    return;
  }
  await printList(options, {
    noun: 'selections',
    columns: COLUMNS,
    fetchPage: (page) => api.listSelections({ status, incident, ...page }),
  });
}

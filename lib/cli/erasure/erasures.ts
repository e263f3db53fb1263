import { type ListOptions, printList } from '@/lib/cli/api/print-list';
import { type Columns, formatTime } from '@/lib/cli/api/table';
import { connect } from '@/lib/cli/connect';
import type { Erasure } from '@/lib/contracts/erasure';
import { printReceipt } from './receipt';

const COLUMNS: Columns<Erasure> = {
  ID: ({ id }) => id,
  REQUESTED: ({ requested_at }) => formatTime(requested_at),
  STATUS: ({ status }) => status,
  BY: ({ by, field }) => field ?? by,
  TENANT: ({ tenant }) => tenant,
  EVENTS: ({ events }) => events,
  REFERENCE: ({ reference }) => reference,
};

export async function run(id: string | undefined, options: ListOptions): Promise<void> {
  const api = connect();
  if (id) await printReceipt(api, await api.getErasure({ id }), options);
  else
    await printList(options, {
      noun: 'erasures',
      columns: COLUMNS,
      fetchPage: (page) => api.listErasures(page),
    });
}

'use client';

import type { ReactNode } from 'react';
import { EmptyState } from '@/components/ui/empty-state';
import { humanize } from '@/components/ui/format';
import { PagedTable } from '@/components/ui/paged-table';
import { StatusBadge } from '@/components/ui/status-badge';
import { type Column, RowLink } from '@/components/ui/table';
import { Time } from '@/components/ui/time';
import { useApiPages } from '@/lib/client/hooks';
import type { Delivery } from '@/lib/contracts/deliveries';

const COLUMNS: Column<Delivery>[] = [
  {
    name: 'Endpoint',
    cell: ({ id, endpoint_name }) => <RowLink href={`/deliveries/${id}`}>{endpoint_name}</RowLink>,
  },
  { name: 'State', width: 'w-28', cell: ({ status }) => <StatusBadge status={status} /> },
  {
    name: 'Last answer',
    from: 'md',
    cell: ({ last_status_code, last_error }) => (
      <span className="text-muted">{last_status_code ?? last_error ?? '–'}</span>
    ),
  },
  {
    name: 'Provenance',
    width: 'w-36',
    from: 'lg',
    cell: ({ provenance }) => <span className="text-muted">{humanize(provenance)}</span>,
  },
  {
    name: 'Attempts',
    width: 'w-20',
    from: 'sm',
    align: 'right',
    cell: ({ attempts, max_attempts }) => `${attempts} of ${max_attempts}`,
  },
  {
    name: 'Last attempt',
    width: 'w-44',
    from: 'sm',
    align: 'right',
    cell: ({ last_attempt_at }) => <Time value={last_attempt_at} />,
  },
];

export function EventDeliveries({ id }: { id: string }): ReactNode {
  return (
    <PagedTable
      label="Deliveries of this event"
      pages={useApiPages('listDeliveries', { event_id: id }, { live: true })}
      columns={COLUMNS}
      rowKey={(delivery) => delivery.id}
      empty={<EmptyState title="It has no deliveries" />}
    />
  );
}

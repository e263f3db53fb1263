'use client';

import { useSearchParams } from 'next/navigation';
import type { ReactNode } from 'react';
import { DryRunDialog } from '@/components/selections/dry-run-dialog';
import { Callout } from '@/components/ui/callout';
import { formatCount, humanize } from '@/components/ui/format';
import { GatedButton } from '@/components/ui/gated-button';
import { Page, PageHeader } from '@/components/ui/page';
import { PagedTable } from '@/components/ui/paged-table';
import { StatusBadge } from '@/components/ui/status-badge';
import { type Column, RowLink } from '@/components/ui/table';
import { Tabs } from '@/components/ui/tabs';
import { Time } from '@/components/ui/time';
import { useApi, useApiPages } from '@/lib/client/hooks';
import type { Delivery } from '@/lib/contracts/deliveries';
import type { DeliveryFilter } from '@/lib/contracts/filter';
import { DELIVERY_STATUSES } from '@/lib/domain/delivery';
import { explorerHref, inAnyState, readAddress } from './address';

const COLUMNS: Column<Delivery>[] = [
  { name: 'Status', width: 'w-28', cell: (row) => <StatusBadge status={row.status} /> },
  { name: 'Type', cell: (row) => <RowLink href={`/deliveries/${row.id}`}>{row.type}</RowLink> },
  { name: 'Endpoint', from: 'sm', cell: (row) => row.endpoint_name },
  { name: 'Received', width: 'w-44', from: 'md', cell: (row) => <Time value={row.received_at} /> },
];

function Results({ filter }: { filter: DeliveryFilter }): ReactNode {
  const { data: counts } = useApi('countDeliveries', inAnyState(filter));
  const pages = useApiPages('listDeliveries', filter);
  const missed = (['failed', 'dropped'] as const)
    .filter((status) => filter.status?.includes(status) ?? true)
    .reduce((sum, status) => sum + (counts?.[status] ?? 0), 0);
  const select = (
    <GatedButton
      permission="recovery.operate"
      variant="primary"
      blocked={missed === 0 && 'Nothing here failed or was dropped'}
    >
      Select these {formatCount(missed)}
    </GatedButton>
  );
  return (
    <>
      <PageHeader
        title="Deliveries"
        actions={<DryRunDialog trigger={select} target={{ filter }} count={missed} />}
      />
      <Tabs
        label="State"
        value={filter.status?.length === 1 ? filter.status.join() : 'all'}
        tabs={[
          { value: 'all', label: 'All' },
          ...DELIVERY_STATUSES.map((value) => ({ value, label: humanize(value), count: counts?.[value] })),
        ]}
        onChange={(tab) =>
          history.pushState(
            null,
            '',
            explorerHref({
              ...filter,
              status: tab === 'all' ? undefined : DELIVERY_STATUSES.filter((status) => status === tab),
            }),
          )
        }
      >
        <PagedTable label="Deliveries" pages={pages} columns={COLUMNS} rowKey={(row) => row.id} />
      </Tabs>
    </>
  );
}

export function Explorer(): ReactNode {
  const { filter, problems } = readAddress(useSearchParams());
  return (
    <Page width="full">
      {filter ? (
        <Results filter={filter} />
      ) : (
        problems.map(({ parameter, message }) => (
          <Callout key={parameter} tone="danger" title={parameter}>
            {message}
          </Callout>
        ))
      )}
    </Page>
  );
}

'use client';

import clsx from 'clsx';
import type { ReactNode } from 'react';
import { destination } from '@/components/selections/recovery-words';
import { formatCount } from '@/components/ui/format';
import { StatusBadge } from '@/components/ui/status-badge';
import { useApi } from '@/lib/client/hooks';
import { UNFINISHED_RUNS } from './inputs';
import { SideList, SideRow } from './side-list';

export function RunningRecoveries(): ReactNode {
  const { data, error } = useApi('listRuns', UNFINISHED_RUNS, { live: true });
  const rows = (data?.items ?? []).map(
    ({ id, incident, status, counts: { selected }, remaining, endpoints }) => (
      <SideRow key={id} href={`/runs/${id}`}>
        <span className="flex items-center justify-between gap-2">
          <span className="truncate font-medium">{incident}</span>
          <StatusBadge status={status} />
        </span>
        <span className="my-1.5 block h-1 overflow-hidden rounded-full bg-hover">
          <span
            className={clsx('block h-full', status === 'paused' ? 'bg-control' : 'bg-accent')}
            style={{ width: `${Math.floor((1 - remaining / (selected || 1)) * 100)}%` }}
          />
        </span>
        <span className="block truncate text-xs text-muted">
          {formatCount(selected - remaining)} of {formatCount(selected)} to {destination(endpoints)}
        </span>
      </SideRow>
    ),
  );
  const more = data?.next_cursor
    ? [
        <SideRow key="all" href="/runs">
          All runs
        </SideRow>,
      ]
    : [];
  return (
    <SideList title="Recoveries" empty={data ? 'None is running.' : (error?.message ?? 'Loading…')}>
      {[...rows, ...more]}
    </SideList>
  );
}

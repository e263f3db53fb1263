'use client';

import type { ReactNode } from 'react';
import { useNow } from '@/components/data/clock';
import { formatCount, formatDuration, humanize, plural } from '@/components/ui/format';
import { Section } from '@/components/ui/page';
import { StatusBadge } from '@/components/ui/status-badge';
import { type Column, Table } from '@/components/ui/table';
import { Time } from '@/components/ui/time';
import { type Capacity, MAX_KEPT_COUNT } from '@/lib/contracts/retention';

type Row = Capacity['purge'][number];

/** The purge rests between its runs, so a few minutes are no backlog. */
const USUAL_LAG_MS = 300_000;

function Standing({ behind_since }: Pick<Row, 'behind_since'>): ReactNode {
  const now = useNow();
  const lag = behind_since ? now - Date.parse(behind_since) : 0;
  if (lag < USUAL_LAG_MS) return <StatusBadge status="completed">Up to date</StatusBadge>;
  return <StatusBadge status="running">{formatDuration(lag - (lag % 60_000))} behind</StatusBadge>;
}

const COLUMNS: Column<Row>[] = [
  { name: 'Class', cell: ({ retention_class }) => <span className="font-medium">{retention_class}</span> },
  { name: 'What', width: 'w-20 sm:w-28', cell: ({ stage }) => humanize(stage) },
  { name: 'After', width: 'w-28', from: 'sm', cell: ({ days }) => plural(days, 'day') },
  { name: 'Purged', width: 'w-28', from: 'sm', align: 'right', cell: ({ purged }) => formatCount(purged) },
  {
    name: 'Kept longer',
    width: 'w-28',
    from: 'md',
    align: 'right',
    cell: ({ kept }) => `${formatCount(kept)}${kept === MAX_KEPT_COUNT ? '+' : ''}`,
  },
  {
    name: 'Last purge',
    width: 'w-36',
    from: 'lg',
    align: 'right',
    cell: ({ purged_at }) =>
      purged_at ? <Time value={purged_at} relative /> : <span className="text-muted">Never</span>,
  },
  {
    name: 'Progress',
    width: 'w-40',
    align: 'right',
    cell: (row) => <Standing behind_since={row.behind_since} />,
  },
];

export function PurgeProgress({ rows }: { rows: Row[] }): ReactNode {
  return (
    <Section
      title="Purge"
      description="It runs by itself. What is pending, an open dead letter, an incident’s evidence or under a legal hold is kept longer."
    >
      <Table
        label="Purge"
        columns={COLUMNS}
        rows={rows}
        rowKey={({ retention_class, stage }) => `${retention_class} ${stage}`}
      />
    </Section>
  );
}

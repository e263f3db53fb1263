'use client';

import { AlarmClock } from 'lucide-react';
import type { ReactNode } from 'react';
import { useNow } from '@/components/data/clock';
import { Badge } from '@/components/ui/badge';
import { humanize } from '@/components/ui/format';
import type { Column } from '@/components/ui/table';
import { Time } from '@/components/ui/time';
import type { QuarantineEntry } from '@/lib/contracts/quarantine';

export function Due({ at }: { at: string }): ReactNode {
  const overdue = Date.parse(at) < useNow();
  return overdue ? (
    <Badge tone="danger" icon={AlarmClock}>
      Overdue
    </Badge>
  ) : (
    <Time value={at} relative />
  );
}

const TYPE: Column<QuarantineEntry> = { name: 'Type', width: 'w-44', from: 'sm', cell: ({ type }) => type };

export const OPEN_COLUMNS: Column<QuarantineEntry>[] = [
  TYPE,
  {
    name: 'Next decision',
    width: 'w-[40%]',
    wrap: true,
    from: 'xl',
    cell: ({ next_decision }) => <span className="text-muted">{next_decision}</span>,
  },
  { name: 'Owner', width: 'w-48', from: 'md', cell: ({ owner }) => owner },
  { name: 'Due', width: 'w-26', align: 'right', cell: ({ due_at }) => <Due at={due_at} /> },
];

export const CLOSED_COLUMNS: Column<QuarantineEntry>[] = [
  TYPE,
  { name: 'Decision', width: 'w-28', cell: ({ decision }) => decision && humanize(decision) },
  { name: 'Decided by', width: 'w-48', from: 'md', cell: ({ decided_by }) => decided_by },
  {
    name: 'Closed',
    width: 'w-28',
    from: 'sm',
    align: 'right',
    cell: ({ closed_at }) => <Time value={closed_at} relative />,
  },
];

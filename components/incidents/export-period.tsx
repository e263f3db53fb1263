'use client';

import type { ReactNode } from 'react';
import { useNow } from '@/components/data/clock';
import { Field } from '@/components/ui/field';
import { Input } from '@/components/ui/input';
import { api } from '@/lib/client/browser-client';
import { ExportDialog } from './export-dialog';

const DAY_MS = 86_400_000;
const dayOf = (time: number): string => new Date(time).toISOString().slice(0, 10);

function DayFields(): ReactNode {
  const now = useNow();
  return (
    <div className="grid grid-cols-2 gap-3">
      <Field name="from" label="First day (UTC)">
        <Input type="date" required max="9998-12-31" defaultValue={dayOf(now - 90 * DAY_MS)} />
      </Field>
      <Field name="to" label="Last day (UTC)">
        <Input type="date" required max="9998-12-31" defaultValue={dayOf(now)} />
      </Field>
    </div>
  );
}

export function ExportPeriod(): ReactNode {
  return (
    <ExportDialog
      label="Export a period"
      title="Export a period’s evidence"
      description="A signed zip with every run, policy change and role grant in the period, and a report to print."
      request={(values) =>
        api.exportPeriodEvidence({
          from: new Date(values.text('from')).toISOString(),
          to: new Date(Date.parse(values.text('to')) + DAY_MS).toISOString(),
        })
      }
    >
      <DayFields />
    </ExportDialog>
  );
}

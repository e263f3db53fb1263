'use client';

import { useState } from 'react';
import { Checkbox } from './checkbox';
import type { Column } from './table';

interface Ticks<Row> {
  /** Only rows that are still listed, so that nothing unseen is acted on. */
  ticked: Row[];
  column: Column<Row>;
  clear: () => void;
}

export function useTicks<Row extends { id: string }>(rows: readonly Row[] = []): Ticks<Row> {
  const [ids, setIds] = useState<ReadonlySet<string>>(new Set());
  const ticked = rows.filter(({ id }) => ids.has(id));
  const all = ticked.length === rows.length;
  const toggle = (id: string): void =>
    setIds(new Set(ids.has(id) ? [...ids].filter((other) => other !== id) : [...ids, id]));
  return {
    ticked,
    clear: () => setIds(new Set()),
    column: {
      name: 'Ticked',
      width: 'w-9',
      header: (
        <Checkbox
          aria-label="Tick every row"
          checked={ticked.length > 0 && (all || 'indeterminate')}
          onCheckedChange={() => setIds(new Set(all ? [] : rows.map(({ id }) => id)))}
        />
      ),
      cell: ({ id }) => (
        <Checkbox aria-label={`Tick ${id}`} checked={ids.has(id)} onCheckedChange={() => toggle(id)} />
      ),
    },
  };
}

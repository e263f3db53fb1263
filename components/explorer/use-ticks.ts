import { useState } from 'react';
import type { Delivery } from '@/lib/contracts/deliveries';

export interface Ticks {
  rows: ReadonlyMap<string, Delivery>;
  toggle: (row: Delivery) => void;
  replace: (rows: Delivery[]) => void;
}

const NONE = new Map<string, Delivery>();

/** The ticked rows. They belong to one list, so that a dry run never holds what is no longer in sight. */
export function useTicks(list: string): Ticks {
  const [ticked, setTicked] = useState({ list, rows: NONE });
  if (ticked.list !== list) setTicked({ list, rows: NONE });
  const replace = (rows: Delivery[]): void =>
    setTicked({ list, rows: new Map(rows.map((row) => [row.id, row])) });
  const all = [...ticked.rows.values()];
  return {
    rows: ticked.rows,
    replace,
    toggle: (row) => replace(ticked.rows.has(row.id) ? all.filter(({ id }) => id !== row.id) : [...all, row]),
  };
}

import stringWidth from 'string-width';
import { oneLine } from '@/lib/cli/output';

export type Cell = string | number | null | undefined;

/** Heading → what an item shows there. */
export type Columns<Item> = Record<string, (item: Item) => Cell>;

const MAX_CELL_LENGTH = 100;

export const formatCount = (count: number): string => count.toLocaleString('en');

export const formatTime = (iso: string | null): string | null => iso?.replace(/\.\d+Z$/, 'Z') ?? null;

function textOf(cell: Cell): string {
  if (typeof cell === 'number') return formatCount(cell);
  const text = cell || '-';
  return oneLine(
    text.length > MAX_CELL_LENGTH ? `${text.slice(0, MAX_CELL_LENGTH - 1).toWellFormed()}…` : text,
  );
}

/** Gives what draws a table's next rows. The first call draws the headings too, and columns only ever widen. */
export function createTable<Item>(columns: Columns<Item>): (items: readonly Item[]) => string {
  const widths = Object.keys(columns).map(() => 0);
  let headings = [Object.keys(columns)];
  return (items) => {
    const values = items.map((item) => Object.values(columns).map((cellOf) => cellOf(item)));
    const rows = [...headings, ...values].map((row) =>
      row.map((cell, column) => {
        const text = textOf(cell);
        const width = stringWidth(text);
        widths[column] = Math.max(widths[column] ?? 0, width);
        return { text, width };
      }),
    );
    headings = [];
    const lines = rows.map((row) =>
      row.map(({ text, width }, column) => {
        const padding = ' '.repeat((widths[column] ?? 0) - width);
        return typeof values[0]?.[column] === 'number' ? padding + text : text + padding;
      }),
    );
    return lines.map((line) => line.join('  ').trimEnd()).join('\n');
  };
}

export function table<Item>(columns: Columns<Item>, items: readonly Item[]): string {
  return createTable(columns)(items);
}

/** One thing's facts, a line each and never cut short. Those with no value are left out. */
export function facts(values: Record<string, Cell>): string {
  const shown = Object.entries(values).filter(([, value]) => value != null && value !== '');
  const width = Math.max(...shown.map(([label]) => label.length));
  return shown
    .map(([label, value]) => {
      const text = typeof value === 'number' ? formatCount(value) : oneLine(value ?? '');
      return `${label.padEnd(width)}  ${text}`;
    })
    .join('\n');
}

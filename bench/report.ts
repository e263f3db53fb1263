import { statfsSync } from 'node:fs';
import { availableParallelism, cpus, loadavg, tmpdir, totalmem } from 'node:os';
import type { Summary, Target } from './figure';

export interface Report {
  hardware: string;
  quick: boolean;
  rounds: number;
  scenarios: { name: string; figures: Summary[]; error?: string }[];
}

const TMPFS = 0x01021994;

export function describeHardware(): string {
  return [
    `${availableParallelism()} cores of ${cpus()[0]?.model.trim() ?? 'an unknown CPU'}`,
    `${Math.round(totalmem() / 2 ** 30)} GiB`,
    `${process.platform} ${process.arch}`,
    `Node ${process.versions.node}`,
    `load average ${show(loadavg()[0] ?? 0)} at the start`,
    ...(statfsSync(tmpdir()).type === TMPFS
      ? ['data in memory, where fsync is free: point TMPDIR at a disk']
      : []),
  ].join(', ');
}

function show(value: number): string {
  return value.toLocaleString(
    'en',
    value < 100 ? { maximumSignificantDigits: 3 } : { maximumFractionDigits: 0 },
  );
}

function describeTarget({ min, max }: Target): string {
  if (min === undefined) return max === undefined ? '' : `at most ${show(max)}`;
  return max === undefined ? `at least ${show(min)}` : `${show(min)} to ${show(max)}`;
}

function cellsOf({ name, value, unit, rounds, target, met, note }: Summary): string[] {
  const range = rounds.length > 1 ? `(${show(Math.min(...rounds))} to ${show(Math.max(...rounds))})` : '';
  const verdict = met === null ? '' : met ? 'met' : 'MISSED';
  return [name, show(value), unit, range, describeTarget(target ?? {}), verdict, note ?? ''];
}

const VALUE_COLUMN = 1;

function table(rows: string[][]): string[] {
  const width = (column: number): number => Math.max(...rows.map((row) => row[column]?.length ?? 0));
  const pad = (cell: string, column: number): string =>
    column === VALUE_COLUMN ? cell.padStart(width(column)) : cell.padEnd(width(column));
  return rows.map((row) => `  ${row.map(pad).filter(Boolean).join('  ')}`.trimEnd());
}

export function formatReport({ hardware, quick, rounds, scenarios }: Report): string {
  return [
    hardware,
    rounds > 1
      ? `The median of ${rounds} rounds (the highest, for peaks and trips), and their range.`
      : 'One round.',
    ...(quick ? ['A quick run: too short to be quoted.'] : []),
    ...scenarios.flatMap(({ name, figures, error }) => [
      '',
      name,
      ...table(figures.map(cellsOf)),
      ...(error ? [`  FAILED: ${error}`] : []),
    ]),
  ].join('\n');
}

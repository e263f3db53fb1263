import { InvalidArgumentError } from 'commander';

/** For an option that may be repeated, or given a comma-separated list. */
export function collect(value: string, earlier: string[] = []): string[] {
  return [...earlier, ...value.split(',').map((item) => item.trim())];
}

const UNIT_MS: Record<string, number> = { s: 1000, m: 60_000, h: 3_600_000, d: 86_400_000 };

/** In milliseconds. */
export function duration(text: string): number {
  const [, amount, unit = ''] = /^(\d+(?:\.\d+)?) ?([smhd])$/i.exec(text.trim()) ?? [];
  const milliseconds = Number(amount) * (UNIT_MS[unit.toLowerCase()] ?? NaN);
  if (!(milliseconds > 0))
    throw new InvalidArgumentError('It must be a number and a unit, such as 30m, 8h or 90d.');
  return milliseconds;
}

import { formatDuration } from '@/components/ui/format';
import type { Comparison } from '@/lib/contracts/imports';

export function describeSchedule(minutes: number | null): string {
  return minutes ? `Every ${formatDuration(minutes * 60_000)}` : 'Only when asked';
}

export function comparisonPath({ id, source_id }: Comparison): string {
  return `/sources/${source_id}/comparisons/${id}`;
}

/** An import tries again for those whose payload was not given before. */
export function importable({ counts }: Comparison): number {
  return counts.missing + counts.unavailable;
}

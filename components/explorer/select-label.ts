import { formatCount } from '@/components/ui/format';

/** For a button that turns deliveries into a dry run. Undefined means that they are still being counted. */
export function selectLabel(count: number | undefined): string {
  if (count === undefined) return 'Select these…';
  if (count === 0) return 'Nothing to select';
  return `Select ${count === 1 ? 'this' : 'these'} ${formatCount(count)}`;
}

import type { ReactNode } from 'react';
import { toast } from 'sonner';
import { Button } from './button';
import { formatCount } from './format';
import type { Ticks } from './use-ticks';

/** What a bulk action is done to: some rows, or all that a summary counted. */
export type Chosen<Row, Filter> =
  | { count: number; rows: Row[] }
  | { count: number; matching: { filter: Filter; as_of: string; max_count: number } };

/** "3", or "all 1,204". */
export function describeChosen(chosen: Chosen<unknown, unknown>): string {
  return `${'matching' in chosen && chosen.count > 1 ? 'all ' : ''}${formatCount(chosen.count)}`;
}

/** Says what became of the `count` that were chosen. `describe` words a number of them: "3 entries closed". */
export function reportBulk(
  count: number,
  answer: unknown[] | { changed: number; left: number },
  describe: (count: number) => string,
): void {
  const { changed, left } = Array.isArray(answer) ? { changed: answer.length, left: 0 } : answer;
  const gone = count - changed - left;
  const text = `${describe(changed)}${gone > 0 ? `. ${formatCount(gone)} no longer matched` : ''}`;
  if (left === 0) toast.success(text);
  else
    toast.warning(`${text}. ${formatCount(left)} left open, because of a send under way.`, {
      description: 'Pause the run or wait for the result, then try again.',
      duration: Infinity,
      closeButton: true,
    });
}

interface Props<Row, Filter> {
  ticks: Ticks<Row>;
  listed: readonly Row[];
  filter: Filter;
  /** The summary of `filter`. */
  summary: { data?: { count: number; as_of: string }; isPlaceholderData: boolean };
  children: (chosen: Chosen<Row, Filter>) => ReactNode;
}

/** A list's actions: on the ticked rows or, while there are none, on all that match, loaded or not. */
export function BulkBar<Row, Filter>({
  ticks,
  listed,
  filter,
  summary,
  children,
}: Props<Row, Filter>): ReactNode {
  // A placeholder counted another filter.
  if (!summary.data || summary.isPlaceholderData || listed.length === 0) return null;
  const { count, as_of } = summary.data;
  const rows = ticks.among(listed);
  if (count === 0 && rows.length === 0) return null;
  return (
    <div
      role="group"
      aria-label="Bulk actions"
      className="sticky bottom-4 z-10 mx-auto flex w-fit max-w-full flex-wrap items-center justify-center gap-x-4 gap-y-2 rounded-xl border bg-surface px-3 py-2 shadow-float"
    >
      <p className="flex items-center gap-2">
        {rows.length > 0 ? `${formatCount(rows.length)} ticked` : `${formatCount(count)} matching`}
        {rows.length > 0 && count > rows.length && (
          <Button variant="ghost" size="sm" onClick={() => ticks.replace([])}>
            Use all {formatCount(count)} that match
          </Button>
        )}
      </p>
      <div className="flex flex-wrap justify-center gap-2">
        {children(
          rows.length > 0
            ? { count: rows.length, rows }
            : { count, matching: { filter, as_of, max_count: count } },
        )}
      </div>
    </div>
  );
}

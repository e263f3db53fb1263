import type { ReactNode } from 'react';

/** Says "Live" only while the shell's connection is. */
export function LiveMark(): ReactNode {
  return (
    <span className="inline-flex items-center gap-1.5 text-xs text-muted">
      <span className="size-1.5 rounded-full bg-ok group-data-stale/page:bg-control" />
      <span className="group-data-stale/page:hidden">Live</span>
      <span className="hidden group-data-stale/page:inline">Not live</span>
    </span>
  );
}

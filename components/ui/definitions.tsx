import type { ReactNode } from 'react';

export function Definitions({ children }: { children: ReactNode }): ReactNode {
  return (
    <dl className="grid grid-cols-[7rem_minmax(0,1fr)] gap-x-4 gap-y-2 sm:grid-cols-[9rem_minmax(0,1fr)]">
      {children}
    </dl>
  );
}

/** A missing value is a dash. */
export function Definition({ term, children }: { term: string; children: ReactNode }): ReactNode {
  return (
    <>
      <dt className="wrap-anywhere text-muted">{term}</dt>
      <dd className="wrap-anywhere">{children ?? <span className="text-muted">–</span>}</dd>
    </>
  );
}

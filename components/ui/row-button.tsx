import type { ReactNode } from 'react';

/** Like `RowLink`, for a row that opens a panel. */
export function RowButton({ onClick, children }: { onClick: () => void; children: ReactNode }): ReactNode {
  return (
    <button
      type="button"
      data-row-link
      onClick={onClick}
      className="min-h-6 max-w-full truncate text-left align-middle font-medium before:absolute before:inset-0"
    >
      {children}
    </button>
  );
}

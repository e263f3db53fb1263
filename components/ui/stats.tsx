import clsx from 'clsx';
import type { ReactNode } from 'react';
import { formatCount } from './format';
import { Link } from './link';

/** A row of figures: four across, or two on a phone. */
export function Stats({ children }: { children: ReactNode }): ReactNode {
  return (
    <div className="grid grid-cols-2 gap-px overflow-hidden rounded-lg border bg-line md:grid-cols-4">
      {children}
    </div>
  );
}

interface Props {
  label: ReactNode;
  value: ReactNode;
  note?: ReactNode;
  tone?: 'danger' | 'warn' | false;
  href?: string;
}

export function Stat({ label, value, note, tone, href }: Props): ReactNode {
  const box = 'block min-w-0 bg-surface px-4 py-3 -outline-offset-2';
  const content = (
    <>
      <div className="text-muted">{label}</div>
      <div
        className={clsx(
          'truncate text-xl font-semibold tracking-tight',
          tone === 'danger' && 'text-danger',
          tone === 'warn' && 'text-warn',
        )}
      >
        {typeof value === 'number' ? formatCount(value) : value}
      </div>
      {note && <div className="text-xs text-muted">{note}</div>}
    </>
  );
  if (!href) return <div className={box}>{content}</div>;
  return (
    <Link href={href} className={clsx(box, 'hover:bg-subtle')}>
      {content}
    </Link>
  );
}

import clsx from 'clsx';
import { ChevronDown } from 'lucide-react';
import type { ComponentProps, ReactNode } from 'react';

// Phones zoom in on a control whose text is under 16 px.
const CONTROL =
  'w-full min-w-0 rounded-md border border-line-strong bg-surface px-2.5 shadow-xs -outline-offset-1 ' +
  'disabled:opacity-60 aria-invalid:border-danger aria-invalid:outline-danger pointer-coarse:text-base';

export function Input({ className, ...rest }: ComponentProps<'input'>): ReactNode {
  return (
    <input
      autoComplete="off"
      spellCheck={false}
      className={clsx(CONTROL, 'h-8 read-only:bg-subtle', className)}
      {...rest}
    />
  );
}

export function Textarea({ className, ...rest }: ComponentProps<'textarea'>): ReactNode {
  return <textarea rows={3} className={clsx(CONTROL, 'block py-1.5', className)} {...rest} />;
}

/** The browser's own, which is the best one on a phone. */
export function Select({ className, ...rest }: ComponentProps<'select'>): ReactNode {
  return (
    <span className={clsx('relative block min-w-0', className ?? 'w-full')}>
      <select className={clsx(CONTROL, 'h-8 appearance-none truncate pr-8')} {...rest} />
      <ChevronDown className="pointer-events-none absolute top-2 right-2 size-4 text-muted" />
    </span>
  );
}

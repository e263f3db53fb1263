import clsx from 'clsx';
import type { ReactNode } from 'react';

export function Skeleton({ className = 'h-3 w-2/3' }: { className?: string }): ReactNode {
  return <span aria-hidden className={clsx('block rounded bg-hover motion-safe:animate-pulse', className)} />;
}

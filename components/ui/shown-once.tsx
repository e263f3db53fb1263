import type { ReactNode } from 'react';
import { Snippet } from './copy';

/** A secret, token or link that Reprise keeps no readable copy of. */
export function ShownOnce({
  label,
  value,
  children,
}: {
  label: string;
  value: string;
  children?: ReactNode;
}): ReactNode {
  return (
    <div className="space-y-1.5">
      <p className="font-medium">{label}</p>
      <Snippet label={label} code={value} />
      <p className="text-xs text-muted">Copy it now: it is not shown again. {children}</p>
    </div>
  );
}

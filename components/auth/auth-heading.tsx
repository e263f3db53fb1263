import type { ReactNode } from 'react';

export function AuthHeading({ title, children }: { title: string; children?: ReactNode }): ReactNode {
  return (
    <div className="space-y-1">
      <h1 className="text-lg font-semibold tracking-tight">{title}</h1>
      {children && <p className="wrap-anywhere text-muted">{children}</p>}
    </div>
  );
}

import type { ReactNode } from 'react';

interface Props {
  icon?: ReactNode;
  title: string;
  heading?: 'h1' | 'p';
  action?: ReactNode;
  /** The next step, in words. */
  children?: ReactNode;
}

export function EmptyState({ icon, title, heading: Heading = 'p', action, children }: Props): ReactNode {
  return (
    <div className="mx-auto flex max-w-md flex-col items-center px-4 py-12 text-center">
      {icon && (
        <span className="mb-3 grid size-9 place-items-center rounded-lg border bg-subtle text-muted [&_svg]:size-4">
          {icon}
        </span>
      )}
      <Heading className="font-semibold">{title}</Heading>
      {children && <div className="mt-1 text-pretty wrap-anywhere text-muted">{children}</div>}
      {action && <div className="mt-4 flex flex-wrap justify-center gap-2">{action}</div>}
    </div>
  );
}

import { ChevronRight } from 'lucide-react';
import type { ReactNode } from 'react';

interface Props {
  title: string;
  /** What is inside, in a few words. */
  summary?: string;
  children: ReactNode;
}

/** Fields inside it are submitted whether or not it is open. */
export function Disclosure({ title, summary, children }: Props): ReactNode {
  return (
    <details
      className="group/disclosure border-t pt-3"
      // The browser can point at an invalid field only if it is visible.
      onInvalidCapture={(event) => event.currentTarget.setAttribute('open', '')}
    >
      <summary className="flex list-none items-center gap-1.5 rounded [&::-webkit-details-marker]:hidden">
        <ChevronRight className="size-3.5 shrink-0 text-muted transition-transform group-open/disclosure:rotate-90" />
        <span className="shrink-0 font-medium">{title}</span>
        <span className="ml-auto truncate pl-4 text-xs text-muted">{summary}</span>
      </summary>
      <div className="space-y-4 pt-4 pb-1">{children}</div>
    </details>
  );
}

import type { ReactNode } from 'react';
import { Card } from '@/components/ui/page';
import { formatBytes } from '@/components/ui/format';

/** Sizes on one scale. The figures say everything, so the bars are only decoration. */
export function SizeBars({ sizes }: { sizes: { label: string; bytes: number }[] }): ReactNode {
  const largest = Math.max(1, ...sizes.map(({ bytes }) => bytes));
  return (
    <Card>
      <dl className="space-y-2.5">
        {sizes.map(({ label, bytes }) => (
          <div key={label} className="flex items-center gap-3">
            <dt className="w-32 shrink-0 text-muted">{label}</dt>
            <dd className="flex min-w-0 flex-1 items-center gap-3">
              <svg aria-hidden className="h-2 min-w-0 flex-1 rounded-sm bg-subtle">
                <rect height="100%" width={`${(100 * bytes) / largest}%`} className="fill-accent" />
              </svg>
              <span className="w-20 shrink-0 text-right">{formatBytes(bytes)}</span>
            </dd>
          </div>
        ))}
      </dl>
    </Card>
  );
}

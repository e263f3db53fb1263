import clsx from 'clsx';
import type { LucideIcon } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Tone } from '@/components/ui/badge';
import { Time } from '@/components/ui/time';

const TONES: Record<Tone, string> = {
  neutral: 'bg-subtle text-muted',
  ok: 'bg-subtle text-ok',
  accent: 'border-accent/25 bg-accent-soft text-accent',
  warn: 'border-warn/25 bg-warn-soft text-warn',
  danger: 'border-danger/25 bg-danger-soft text-danger',
};

interface Props {
  icon: LucideIcon;
  tone?: Tone;
  title: ReactNode;
  at?: string | null;
  children?: ReactNode;
}

/** One entry of a timeline, which is an `ol`. */
export function Moment({ icon: Icon, tone = 'neutral', title, at, children }: Props): ReactNode {
  return (
    <li className="relative flex gap-3 pb-5 before:absolute before:top-6 before:bottom-0 before:left-3 before:border-l last:pb-0 last:before:hidden">
      <span className={clsx('grid size-6 shrink-0 place-items-center rounded-full border', TONES[tone])}>
        <Icon className="size-3" strokeWidth={2.25} />
      </span>
      <div className="min-w-0 flex-1 pt-0.5 wrap-anywhere">
        <div className="flex flex-wrap items-baseline justify-between gap-x-4">
          <span className="min-w-0 font-medium">{title}</span>
          {at && (
            <span className="text-xs text-muted">
              <Time value={at} />
            </span>
          )}
        </div>
        <div className="space-y-1 text-muted">{children}</div>
      </div>
    </li>
  );
}

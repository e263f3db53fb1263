import clsx from 'clsx';
import { CircleAlert, CircleCheck, Info, TriangleAlert } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Tone } from './badge';

const LOOKS = {
  neutral: [Info, 'bg-subtle', 'text-muted'],
  accent: [Info, 'border-accent/25 bg-accent-soft', 'text-accent'],
  ok: [CircleCheck, 'border-ok/25 bg-ok-soft', 'text-ok'],
  warn: [TriangleAlert, 'border-warn/25 bg-warn-soft', 'text-warn'],
  danger: [CircleAlert, 'border-danger/25 bg-danger-soft', 'text-danger'],
} as const;

interface Props {
  tone?: Tone;
  title?: ReactNode;
  action?: ReactNode;
  role?: 'alert' | 'status';
  className?: string;
  children?: ReactNode;
}

export function Callout({ tone = 'neutral', title, action, role, className, children }: Props): ReactNode {
  const [Icon, box, iconColour] = LOOKS[tone];
  return (
    <div role={role} className={clsx('flex gap-2.5 rounded-lg border px-3 py-2.5', box, className)}>
      <Icon className={clsx('mt-0.5 size-4 shrink-0', iconColour)} />
      <div className="flex min-w-0 flex-1 flex-wrap items-center gap-x-4 gap-y-2">
        <div className="min-w-0 flex-[1_1_16rem] wrap-anywhere">
          {title && <p className="font-semibold">{title}</p>}
          {children}
        </div>
        {action}
      </div>
    </div>
  );
}

'use client';

import type { ReactNode } from 'react';
import { explorerHref } from '@/components/explorer/address';
import { StackedBars } from '@/components/health-charts/marks';
import { countTicks, roundTop } from '@/components/health-charts/scale';
import { Swatch, TimeChart } from '@/components/health-charts/time-chart';
import { WINDOW_WORDS } from '@/components/health-charts/window-parser';
import { useChartWindow, WindowSwitch } from '@/components/health-charts/window-switch';
import { formatCount, humanize } from '@/components/ui/format';
import { Link } from '@/components/ui/link';
import { Section } from '@/components/ui/page';
import type { Overview } from '@/lib/contracts/overview';

/** From the bottom of a bar up. Success is quiet, and the warning colour, made for text, is lightened. */
const STATES = [
  { status: 'delivered', fill: 'fill-line-strong', swatch: 'bg-line-strong' },
  { status: 'pending', fill: 'fill-accent-solid/60', swatch: 'bg-accent-solid/60' },
  { status: 'failed', fill: 'fill-danger-solid', swatch: 'bg-danger-solid' },
  {
    status: 'dropped',
    fill: 'fill-[oklch(from_var(--color-warn)_0.78_0.14_h)]',
    swatch: 'bg-[oklch(from_var(--color-warn)_0.78_0.14_h)]',
  },
] as const;

export function Traffic({ traffic: { steps, step_seconds } }: Pick<Overview, 'traffic'>): ReactNode {
  const window = WINDOW_WORDS[useChartWindow()];
  const peak = Math.max(...steps.map((step) => STATES.reduce((sum, { status }) => sum + step[status], 0)));
  const top = roundTop(peak);
  return (
    <Section title="Traffic" actions={<WindowSwitch />}>
      <div className="rounded-lg border">
        <div className="grid grid-cols-2 gap-px overflow-hidden rounded-t-lg border-b bg-line sm:grid-cols-4">
          {STATES.map(({ status, swatch }) => (
            <Link
              key={status}
              href={explorerHref({ status: [status], from: steps[0]?.at })}
              className="bg-surface px-4 py-3 -outline-offset-2 hover:bg-subtle"
            >
              <span className="flex items-center gap-1.5 text-muted">
                <Swatch className={swatch} />
                {humanize(status)}
              </span>
              <span className="block truncate text-xl font-semibold tracking-tight">
                {formatCount(steps.reduce((sum, step) => sum + step[status], 0))}
              </span>
            </Link>
          ))}
        </div>
        <div className="pt-4 pr-4 pb-3">
          <TimeChart
            label={`Deliveries by state and time received, in ${window}`}
            className="h-40"
            steps={steps}
            stepSeconds={step_seconds}
            ticks={countTicks(top)}
            empty={peak === 0 && `Nothing in ${window}`}
            read={(step) =>
              STATES.map(({ status, swatch }) => ({
                label: humanize(status),
                value: formatCount(step[status]),
                swatch,
              }))
            }
          >
            <StackedBars
              series={STATES.map(({ status, fill }) => ({
                className: fill,
                values: steps.map((step) => step[status] / top),
              }))}
            />
          </TimeChart>
        </div>
      </div>
      <p className="text-xs text-muted">By time received (UTC) and state now.</p>
    </Section>
  );
}

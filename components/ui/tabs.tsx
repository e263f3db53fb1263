'use client';

import clsx from 'clsx';
import { Tabs as Radix } from 'radix-ui';
import type { ReactNode } from 'react';
import { formatCount } from './format';

interface Props<Value extends string> {
  label: string;
  tabs: readonly { value: Value; label: string; count?: number | string }[];
  value: Value;
  onChange: (value: Value) => void;
  /** On a phone, each count goes under its label, so that every tab is in sight. */
  stacked?: boolean;
  /** What the chosen tab shows. */
  children: ReactNode;
}

export function Tabs<Value extends string>({
  label,
  tabs,
  value,
  onChange,
  stacked = false,
  children,
}: Props<Value>): ReactNode {
  return (
    <Radix.Root value={value} onValueChange={(chosen) => onChange(chosen as Value)}>
      <Radix.List
        aria-label={label}
        className={clsx(
          'flex gap-5 overflow-x-auto shadow-[inset_0_-1px_var(--color-line)]',
          stacked && 'max-sm:justify-between max-sm:gap-1',
        )}
      >
        {tabs.map((tab) => (
          <Radix.Trigger
            key={tab.value}
            value={tab.value}
            {...(tab.value !== value && { 'aria-controls': undefined })}
            className={clsx(
              'flex h-9 shrink-0 items-center gap-1.5 border-b-2 border-transparent font-medium text-muted -outline-offset-2 hover:text-ink aria-selected:border-ink aria-selected:text-ink',
              stacked && 'max-sm:h-12 max-sm:min-w-10 max-sm:flex-col max-sm:gap-0.5',
            )}
          >
            {tab.label}
            {tab.count !== undefined && (
              <span className="rounded bg-subtle px-1.5 text-xs leading-5 text-muted">
                {typeof tab.count === 'number' ? formatCount(tab.count) : tab.count}
              </span>
            )}
          </Radix.Trigger>
        ))}
      </Radix.List>
      <Radix.Content value={value} tabIndex={-1} className="space-y-4 pt-4 outline-none">
        {children}
      </Radix.Content>
    </Radix.Root>
  );
}

'use client';

import { type ReactNode, use } from 'react';
import { RenderedAt, useNow } from '@/components/data/clock';
import { formatInstant, formatRelative } from './format';
import { Tooltip } from './tooltip';

function Relative({ value }: { value: string }): ReactNode {
  return formatRelative(value, useNow());
}

function Readings({ value }: { value: string }): ReactNode {
  const date = new Date(value);
  return (
    <div className="grid grid-cols-[auto_auto] gap-x-3 gap-y-0.5 [&>:nth-child(odd)]:text-muted">
      <span>UTC</span>
      <span>{date.toISOString()}</span>
      <span>Local</span>
      <span>{date.toLocaleString(undefined, { dateStyle: 'medium', timeStyle: 'long' })}</span>
      <span>Relative</span>
      <span>
        <Relative value={value} />
      </span>
    </div>
  );
}

/** In UTC, so that everyone on a call reads the same time; or as "5 min ago". Null is a dash. */
export function Time({ value, relative = false }: { value: string | null; relative?: boolean }): ReactNode {
  const renderedAt = use(RenderedAt);
  if (!value) return <span className="text-muted">–</span>;
  return (
    <Tooltip content={<Readings value={value} />}>
      <time dateTime={value} className="relative whitespace-nowrap">
        {relative ? <Relative value={value} /> : formatInstant(value, renderedAt)}
      </time>
    </Tooltip>
  );
}

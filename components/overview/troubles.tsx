'use client';

import { CircleAlert, CircleCheck, TriangleAlert } from 'lucide-react';
import type { ReactNode } from 'react';
import { useNow } from '@/components/data/clock';
import { deliveries } from '@/components/selections/recovery-words';
import { ButtonLink } from '@/components/ui/button';
import { Callout } from '@/components/ui/callout';
import { formatDuration, plural } from '@/components/ui/format';
import { Time } from '@/components/ui/time';
import type { Outage, Overview } from '@/lib/contracts/overview';
import { OLD_BACKLOG_MS } from '@/lib/domain/alerts';
import { missedIn } from './outage-words';

const SHOWN_SOURCES = 3;

function useOldBacklog({ queue: { oldest } }: Overview): Overview['queue']['oldest'] {
  const now = useNow();
  return oldest && now - Date.parse(oldest.due_at) >= OLD_BACKLOG_MS ? oldest : null;
}

function Line({ icon, children }: { icon: ReactNode; children: ReactNode }): ReactNode {
  return (
    <p className="flex gap-1.5 [&_strong]:font-medium [&_strong]:text-ink [&>svg]:mt-[3px] [&>svg]:size-3.5 [&>svg]:shrink-0">
      {icon}
      <span>{children}</span>
    </p>
  );
}

/** Is anything wrong, and since when: the worst of it, in one line. */
export function Verdict({ overview, outages }: { overview: Overview; outages: Outage[] }): ReactNode {
  const { failing_endpoints, failing_since, refusing_sources } = overview;
  const backlog = useOldBacklog(overview);
  if (failing_endpoints > 0) {
    return (
      <Line icon={<CircleAlert className="text-danger" />}>
        <strong>{plural(failing_endpoints, 'endpoint is', 'endpoints are')} failing.</strong> It began{' '}
        <Time value={failing_since} relative />.
      </Line>
    );
  }
  const missed = outages.reduce((sum, outage) => sum + missedIn(outage), 0);
  const concerns = [
    missed > 0 && `${deliveries(missed)} missed in an outage can be recovered.`,
    backlog && 'A backlog is growing old.',
    refusing_sources.length > 0 &&
      `${plural(refusing_sources.length, 'source is', 'sources are')} refusing signatures.`,
  ].filter(Boolean);
  return concerns.length > 0 ? (
    <Line icon={<TriangleAlert className="text-warn" />}>
      <strong>No endpoint is failing.</strong> {concerns.join(' ')}
    </Line>
  ) : (
    <Line icon={<CircleCheck className="text-ok" />}>
      <strong>All is well.</strong> No endpoint is failing.
    </Line>
  );
}

/** What is wrong and is no outage. */
export function Troubles({ overview }: { overview: Overview }): ReactNode {
  const backlog = useOldBacklog(overview);
  const now = useNow();
  const sources = overview.refusing_sources;
  if (!backlog && sources.length === 0) return null;
  return (
    <div className="space-y-3">
      {backlog && (
        <Callout
          tone="warn"
          title={`The backlog of ${backlog.name} is growing old`}
          action={
            <ButtonLink size="sm" href={`/endpoints/${backlog.id}`}>
              Open the endpoint
            </ButtonLink>
          }
        >
          A delivery has been due for {formatDuration(now - Date.parse(backlog.due_at))}. The endpoint is
          paused, unverified or too slow.
        </Callout>
      )}
      {sources.slice(0, SHOWN_SOURCES).map(({ id, name, held, last_at }) => (
        <Callout
          key={id}
          tone="warn"
          title={`${name} is refusing signatures`}
          action={
            <ButtonLink size="sm" href={`/sources/${id}`}>
              Open the source
            </ButtonLink>
          }
        >
          {plural(held, 'request is', 'requests are')} in quarantine. The last came{' '}
          <Time value={last_at} relative />.
        </Callout>
      ))}
    </div>
  );
}

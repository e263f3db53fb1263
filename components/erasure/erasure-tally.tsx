import type { ReactNode } from 'react';
import { Callout } from '@/components/ui/callout';
import { Definition, Definitions } from '@/components/ui/definitions';
import { formatCount, plural } from '@/components/ui/format';
import { Link } from '@/components/ui/link';
import type { ErasureTally as Tally } from '@/lib/contracts/erasure';

/** What an erasure reaches, and what it may not. The children are further definitions. */
export function ErasureTally({
  tally,
  children,
}: {
  tally: Tally & { tenant: string };
  children?: ReactNode;
}): ReactNode {
  const { tenant, events, payloads, deliveries, pending, held } = tally;
  return (
    <>
      <Definitions>
        <Definition term="Tenant">{tenant}</Definition>
        <Definition term="Events">{formatCount(events)}</Definition>
        <Definition term="Payloads">{formatCount(payloads)}</Definition>
        <Definition term="Deliveries">
          {formatCount(deliveries)}
          {pending > 0 && `, of which ${formatCount(pending)} pending and stopped`}
        </Definition>
        {children}
      </Definitions>
      {held.length > 0 && (
        <Callout tone="warn" title="Kept by a legal hold">
          {held.map(({ incident, events: kept }) => (
            <p key={incident}>
              {plural(kept, 'event')} under{' '}
              <Link className="link" href={`/incidents/${encodeURIComponent(incident)}`}>
                {incident}
              </Link>
              .
            </p>
          ))}
          <p>Erase again once the hold is lifted.</p>
        </Callout>
      )}
    </>
  );
}

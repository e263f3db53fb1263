import type { Metadata } from 'next';
import type { ReactNode } from 'react';
import { type PageProps, pages, Prefetch, subject } from '@/components/data/prefetch';
import { runsOf, unsentSelectionsOf } from '@/components/incidents/incident-queries';
import { IncidentView } from '@/components/incidents/incident-view';

export const metadata: Metadata = { title: 'Incident' };

export default async function IncidentPage({
  params,
  searchParams,
}: PageProps<{ ticket: string }>): Promise<ReactNode> {
  // Next hands a page its path's fields still encoded.
  const ticket = decodeURIComponent((await params).ticket);
  const [cursor] = [(await searchParams).cursor].flat();
  return (
    <Prefetch
      load={[
        subject('getIncident', { ticket, cursor }),
        pages('listRuns', runsOf(ticket)),
        pages('listSelections', unsentSelectionsOf(ticket)),
      ]}
    >
      <IncidentView ticket={ticket} />
    </Prefetch>
  );
}

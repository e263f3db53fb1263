import type { Metadata } from 'next';
import type { ReactNode } from 'react';
import { listFilter } from '@/components/data/list-filter';
import { type PageProps, pages, Prefetch } from '@/components/data/prefetch';
import { IncidentList } from '@/components/incidents/incident-list';

export const metadata: Metadata = { title: 'Incidents' };

export default async function IncidentsPage({ searchParams }: PageProps): Promise<ReactNode> {
  return (
    <Prefetch load={[pages('listIncidents', listFilter('listIncidents', await searchParams))]}>
      <IncidentList />
    </Prefetch>
  );
}

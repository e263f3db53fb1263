import type { Metadata } from 'next';
import type { ReactNode } from 'react';
import { listFilter } from '@/components/data/list-filter';
import { type PageProps, pages, Prefetch } from '@/components/data/prefetch';
import { EndpointList } from '@/components/endpoints/endpoint-list';

export const metadata: Metadata = { title: 'Endpoints' };

export default async function EndpointsPage({ searchParams }: PageProps): Promise<ReactNode> {
  const filter = listFilter('listEndpoints', await searchParams);
  return (
    <Prefetch load={[pages('listEndpoints', filter)]}>
      <EndpointList />
    </Prefetch>
  );
}

import type { Metadata } from 'next';
import type { ReactNode } from 'react';
import { answer, type PageProps, pages, Prefetch, subject } from '@/components/data/prefetch';
import { EndpointView } from '@/components/endpoints/endpoint-view';
import { EVERY_SOURCE } from '@/components/sources/every-source';

export const metadata: Metadata = { title: 'Endpoint' };

export default async function EndpointPage({ params }: PageProps<{ id: string }>): Promise<ReactNode> {
  const { id } = await params;
  const load = [
    subject('getEndpoint', { id }),
    pages('listTransforms', { id }),
    answer('listSources', EVERY_SOURCE),
  ];
  return (
    <Prefetch load={load}>
      <EndpointView id={id} />
    </Prefetch>
  );
}

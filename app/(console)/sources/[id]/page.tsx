import type { Metadata } from 'next';
import type { ReactNode } from 'react';
import { answer, type PageProps, pages, Prefetch, subject } from '@/components/data/prefetch';
import { SourceView } from '@/components/sources/source-view';

export const metadata: Metadata = { title: 'Source' };

export default async function SourcePage({ params }: PageProps<{ id: string }>): Promise<ReactNode> {
  const { id } = await params;
  const load = [
    subject('getSource', { id }),
    pages('listEndpoints', { source_id: id }),
    answer('getHistoryAccess', { id }),
    pages('listComparisons', { id, limit: 5 }),
    pages('listEvents', { source_id: [id], limit: 10 }),
  ];
  return (
    <Prefetch load={load}>
      <SourceView id={id} />
    </Prefetch>
  );
}

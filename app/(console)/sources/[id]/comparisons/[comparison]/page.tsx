import type { Metadata } from 'next';
import type { ReactNode } from 'react';
import { type PageProps, pages, Prefetch, subject } from '@/components/data/prefetch';
import { ComparisonView } from '@/components/imports/comparison-view';

export const metadata: Metadata = { title: 'Missed events' };

export default async function ComparisonPage({
  params,
}: PageProps<{ comparison: string }>): Promise<ReactNode> {
  const { comparison: id } = await params;
  return (
    <Prefetch load={[subject('getComparison', { id }), pages('listFindings', { id })]}>
      <ComparisonView id={id} />
    </Prefetch>
  );
}

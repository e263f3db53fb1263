import type { Metadata } from 'next';
import type { ReactNode } from 'react';
import { pages, Prefetch } from '@/components/data/prefetch';
import { SourceList } from '@/components/sources/source-list';

export const metadata: Metadata = { title: 'Sources' };

export default function SourcesPage(): ReactNode {
  return (
    <Prefetch load={[pages('listSources', {})]}>
      <SourceList />
    </Prefetch>
  );
}

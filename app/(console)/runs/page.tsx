import type { Metadata } from 'next';
import type { ReactNode } from 'react';
import { listFilter } from '@/components/data/list-filter';
import { type PageProps, pages, Prefetch } from '@/components/data/prefetch';
import { RunList } from '@/components/runs/run-list';

export const metadata: Metadata = { title: 'Runs' };

export default async function RunsPage({ searchParams }: PageProps): Promise<ReactNode> {
  const filter = listFilter('listRuns', await searchParams);
  return (
    <Prefetch load={[pages('listRuns', filter)]}>
      <RunList />
    </Prefetch>
  );
}

import type { Metadata } from 'next';
import type { ReactNode } from 'react';
import { listFilter } from '@/components/data/list-filter';
import { answer, type PageProps, pages, Prefetch } from '@/components/data/prefetch';
import { SelectionList } from '@/components/selections/selection-list';
import { AWAITING_APPROVAL } from '@/components/selections/selection-queries';

export const metadata: Metadata = { title: 'Selections' };

export default async function SelectionsPage({ searchParams }: PageProps): Promise<ReactNode> {
  const filter = listFilter('listSelections', await searchParams);
  return (
    <Prefetch load={[pages('listSelections', filter), answer('listSelections', AWAITING_APPROVAL)]}>
      <SelectionList />
    </Prefetch>
  );
}

import type { Metadata } from 'next';
import type { ReactNode } from 'react';
import { listFilter } from '@/components/data/list-filter';
import { type PageProps, pages, Prefetch } from '@/components/data/prefetch';
import { DeadLetterList } from '@/components/dead-letters/dead-letter-list';

export const metadata: Metadata = { title: 'Dead letters' };

export default async function DeadLettersPage({ searchParams }: PageProps): Promise<ReactNode> {
  const filter = listFilter('listDeadLetters', await searchParams);
  return (
    <Prefetch load={[pages('listDeadLetters', { status: 'open', ...filter })]}>
      <DeadLetterList />
    </Prefetch>
  );
}

import type { Metadata } from 'next';
import type { ReactNode } from 'react';
import { pages, Prefetch } from '@/components/data/prefetch';
import { ErasureList } from '@/components/erasure/erasure-list';

export const metadata: Metadata = { title: 'Erasures' };

export default function ErasuresPage(): ReactNode {
  return (
    <Prefetch load={[pages('listErasures', {})]}>
      <ErasureList />
    </Prefetch>
  );
}

import type { Metadata } from 'next';
import type { ReactNode } from 'react';
import { type PageProps, Prefetch, subject } from '@/components/data/prefetch';
import { ErasureView } from '@/components/erasure/erasure-view';

export const metadata: Metadata = { title: 'Erasure' };

export default async function ErasurePage({ params }: PageProps<{ id: string }>): Promise<ReactNode> {
  const { id } = await params;
  return (
    <Prefetch load={[subject('getErasure', { id })]}>
      <ErasureView id={id} />
    </Prefetch>
  );
}

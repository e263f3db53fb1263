import type { Metadata } from 'next';
import type { ReactNode } from 'react';
import { answer, type PageProps, pages, Prefetch, subject } from '@/components/data/prefetch';
import { SelectionView } from '@/components/selections/selection-view';

export const metadata: Metadata = { title: 'Selection' };

export default async function SelectionPage({ params }: PageProps<{ id: string }>): Promise<ReactNode> {
  const { id } = await params;
  return (
    <Prefetch
      load={[subject('getSelection', { id }), pages('listSelectionItems', { id }), answer('getPolicy', {})]}
    >
      <SelectionView id={id} />
    </Prefetch>
  );
}

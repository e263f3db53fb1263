import type { Metadata } from 'next';
import type { ReactNode } from 'react';
import { type PageProps, Prefetch, subject } from '@/components/data/prefetch';
import { RunView } from '@/components/runs/run-view';

export const metadata: Metadata = { title: 'Run' };

export default async function RunPage({ params }: PageProps<{ id: string }>): Promise<ReactNode> {
  const { id } = await params;
  return (
    <Prefetch load={[subject('getRun', { id })]}>
      <RunView id={id} />
    </Prefetch>
  );
}

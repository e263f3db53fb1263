import type { Metadata } from 'next';
import type { ReactNode } from 'react';
import { answer, Prefetch } from '@/components/data/prefetch';
import { RetentionView } from '@/components/retention/retention-view';

export const metadata: Metadata = { title: 'Retention' };

export default function RetentionPage(): ReactNode {
  return (
    <Prefetch load={[answer('getCapacity', {}), answer('getSealStatus', {})]}>
      <RetentionView />
    </Prefetch>
  );
}

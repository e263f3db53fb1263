import type { Metadata } from 'next';
import type { ReactNode } from 'react';
import { answer, Prefetch } from '@/components/data/prefetch';
import { OverviewView } from '@/components/overview/overview-view';

export const metadata: Metadata = { title: 'Overview' };

export default function OverviewPage(): ReactNode {
  return (
    <Prefetch load={[answer('countDeliveries', {})]}>
      <OverviewView />
    </Prefetch>
  );
}

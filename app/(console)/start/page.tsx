import type { Metadata } from 'next';
import type { ReactNode } from 'react';
import { answer, Prefetch } from '@/components/data/prefetch';
import { FirstUse } from '@/components/first-use/first-use';

export const metadata: Metadata = { title: 'Get started' };

export default function StartPage(): ReactNode {
  return (
    <Prefetch load={[answer('listSources', { limit: 1 })]}>
      <FirstUse />
    </Prefetch>
  );
}

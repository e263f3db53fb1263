import type { Metadata } from 'next';
import type { ReactNode } from 'react';
import { AuditView } from '@/components/audit/audit-view';
import { listFilter } from '@/components/data/list-filter';
import { type PageProps, pages, Prefetch } from '@/components/data/prefetch';

export const metadata: Metadata = { title: 'Audit' };

export default async function AuditPage({ searchParams }: PageProps): Promise<ReactNode> {
  const filter = listFilter('listAudit', await searchParams);
  return (
    <Prefetch load={[pages('listAudit', filter)]}>
      <AuditView />
    </Prefetch>
  );
}

'use client';

import clsx from 'clsx';
import type { ReactNode } from 'react';
import { isWithdrawn } from '@/lib/client/browser-client';
import type { Pages } from '@/lib/client/hooks';
import { Button } from './button';
import { ErrorState } from './error-state';
import { Table, type TableProps } from './table';

export function LoadMore({ pages }: { pages: Pages<unknown> }): ReactNode {
  if (!pages.hasMore) return null;
  return (
    <div className="flex justify-center border-t p-1.5">
      <Button variant="ghost" size="sm" busy={pages.isLoadingMore} onClick={pages.loadMore}>
        Load more
      </Button>
    </div>
  );
}

export function PagedTable<Row>({
  pages,
  ...table
}: Omit<TableProps<Row>, 'rows' | 'footer'> & { pages: Pages<Row> }): ReactNode {
  if (pages.error && (!pages.items || isWithdrawn(pages.error))) {
    return (
      <div className="rounded-lg border">
        <ErrorState error={pages.error} onRetry={pages.refetch} />
      </div>
    );
  }
  return (
    <div
      aria-busy={pages.isPrevious}
      className={clsx(pages.isPrevious && 'opacity-60 transition-opacity delay-200')}
    >
      <Table {...table} rows={pages.items} footer={<LoadMore pages={pages} />} />
    </div>
  );
}

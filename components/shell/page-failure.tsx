'use client';

import { TriangleAlert } from 'lucide-react';
import type { ReactNode } from 'react';
import { Button } from '@/components/ui/button';
import { EmptyState } from '@/components/ui/empty-state';

export function PageFailure(): ReactNode {
  return (
    <EmptyState
      heading="h1"
      icon={<TriangleAlert />}
      title="This page could not be shown"
      action={<Button onClick={() => location.reload()}>Try again</Button>}
    >
      Reprise or its database may be restarting. If it happens again, look for the cause in the server’s log.
    </EmptyState>
  );
}

'use client';

import { QueryClientProvider } from '@tanstack/react-query';
import { NuqsAdapter } from 'nuqs/adapters/next/app';
import { Tooltip } from 'radix-ui';
import { type ReactNode, useState } from 'react';
import { RenderedAt } from '@/components/data/clock';
import { Toasts } from '@/components/ui/toasts';
import { createQueryClient } from '@/lib/client/browser-client';

export function Providers({ renderedAt, children }: { renderedAt: number; children: ReactNode }): ReactNode {
  const [queryClient] = useState(createQueryClient);
  return (
    <QueryClientProvider client={queryClient}>
      <NuqsAdapter>
        <RenderedAt value={renderedAt}>
          <Tooltip.Provider delayDuration={250}>{children}</Tooltip.Provider>
          <Toasts />
        </RenderedAt>
      </NuqsAdapter>
    </QueryClientProvider>
  );
}

'use client';

import type { ReactNode } from 'react';
import { Loaded } from '@/components/ui/error-state';
import { humanize } from '@/components/ui/format';
import { Page, PageHeader } from '@/components/ui/page';
import { Stat, Stats } from '@/components/ui/stats';
import { useApi } from '@/lib/client/hooks';
import { DELIVERY_STATUSES } from '@/lib/domain/delivery';

export function OverviewView(): ReactNode {
  return (
    <Page>
      <PageHeader title="Overview" />
      <Loaded query={useApi('countDeliveries', {}, { live: true })}>
        {(counts) => (
          <Stats>
            {DELIVERY_STATUSES.map((status) => (
              <Stat key={status} label={humanize(status)} value={counts[status]} />
            ))}
          </Stats>
        )}
      </Loaded>
    </Page>
  );
}

'use client';

import type { ReactNode } from 'react';
import { Id } from '@/components/ui/copy';
import { Page, PageHeader } from '@/components/ui/page';
import { useApi } from '@/lib/client/hooks';
import { DeliveryStory } from './delivery-story';

export function DeliveryView({ id }: { id: string }): ReactNode {
  const { data } = useApi('getDelivery', { id });
  return (
    <Page>
      <PageHeader
        back={{ href: '/deliveries', label: 'Deliveries' }}
        title={data?.type ?? 'Delivery'}
        description={<Id value={id} />}
      />
      <DeliveryStory id={id} />
    </Page>
  );
}

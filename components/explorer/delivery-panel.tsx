'use client';

import { Maximize2 } from 'lucide-react';
import type { ReactNode } from 'react';
import { DeliveryStory } from '@/components/delivery/delivery-story';
import { ButtonLink } from '@/components/ui/button';
import { Id } from '@/components/ui/copy';
import { SidePanel } from '@/components/ui/side-panel';
import { useApi } from '@/lib/client/hooks';

export function DeliveryPanel({ id, onClose }: { id: string; onClose: () => void }): ReactNode {
  const type = useApi('getDelivery', { id }).data?.type;
  return (
    <SidePanel
      open
      onClose={onClose}
      title={
        <span className="flex items-center justify-between gap-3">
          <span className="max-w-3/5 shrink-0 truncate">{type}</span>
          <span className="min-w-0 font-normal text-muted">
            <Id value={id} />
          </span>
        </span>
      }
      actions={
        <ButtonLink href={`/deliveries/${id}`} variant="ghost" size="icon" aria-label="Open its page">
          <Maximize2 />
        </ButtonLink>
      }
    >
      <div data-beside-list>
        <DeliveryStory id={id} />
      </div>
    </SidePanel>
  );
}

'use client';

import { Maximize2 } from 'lucide-react';
import type { ReactNode } from 'react';
import { DeliveryStory } from '@/components/delivery/delivery-story';
import { ButtonLink } from '@/components/ui/button';
import { Id } from '@/components/ui/copy';
import { SidePanel } from '@/components/ui/side-panel';

export function DeliveryPanel({ id, onClose }: { id: string; onClose: () => void }): ReactNode {
  return (
    <SidePanel
      open
      onClose={onClose}
      title={<Id value={id} />}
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

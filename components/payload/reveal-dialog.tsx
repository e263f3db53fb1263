'use client';

import { Eye } from 'lucide-react';
import type { ReactNode } from 'react';
import { GatedButton } from '@/components/ui/gated-button';
import { ReasonDialog } from '@/components/ui/reason-dialog';

interface Props {
  onReveal: (access: { reason: string; incident?: string }) => Promise<unknown>;
  label?: string;
  defaultIncident?: string;
}

export function RevealDialog({ onReveal, label = 'Reveal payload', defaultIncident }: Props): ReactNode {
  return (
    <ReasonDialog
      title={label}
      description="Payloads can hold personal data, so each view is written to the payload access log."
      submit="Reveal"
      incident="optional"
      defaultIncident={defaultIncident}
      onSubmit={(access) => onReveal(access)}
      trigger={
        <GatedButton permission="payloads.read">
          <Eye />
          {label}
        </GatedButton>
      }
    />
  );
}

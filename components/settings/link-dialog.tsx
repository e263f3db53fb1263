'use client';

import type { ReactNode } from 'react';
import { Dialog, DialogActions } from '@/components/ui/dialog';
import { ShownOnce } from '@/components/ui/shown-once';

interface Props {
  email: string | null | undefined;
  /** It is open while there is one. */
  url: string | null | undefined;
  onClose: () => void;
}

export function LinkDialog({ email, url, onClose }: Props): ReactNode {
  if (!url) return null;
  return (
    <Dialog open onOpenChange={onClose} title={`Pass this on to ${email}`}>
      <ShownOnce label="Invitation link" value={url}>
        Reprise sends no email. Whoever opens it chooses the password, so give it to them and to nobody else.
      </ShownOnce>
      <DialogActions close="Done" />
    </Dialog>
  );
}

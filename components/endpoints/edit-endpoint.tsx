'use client';

import { Pencil } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { toast } from 'sonner';
import { changedFields } from '@/components/ui/changed-fields';
import { Dialog, DialogActions } from '@/components/ui/dialog';
import { FormDialog } from '@/components/ui/form-dialog';
import { GatedButton } from '@/components/ui/gated-button';
import type { ResponseOf } from '@/lib/client';
import { useApiMutation } from '@/lib/client/hooks';
import type { Endpoint } from '@/lib/contracts/endpoints';
import { EndpointFields } from './endpoint-fields';
import { readEndpoint } from './read-endpoint';
import { SavedNotes } from './saved-notes';

function needsReading({ probe, warnings }: ResponseOf<'updateEndpoint'>): boolean {
  return probe?.ok === false || warnings.length > 0;
}

export function EditEndpoint({ endpoint }: { endpoint: Endpoint }): ReactNode {
  const [edited, setEdited] = useState(endpoint);
  const {
    data: saved,
    mutateAsync: update,
    reset,
  } = useApiMutation('updateEndpoint', {
    inline: true,
    onSuccess: (answer) => {
      if (!needsReading(answer)) toast.success('Endpoint saved');
    },
  });
  return (
    <>
      <FormDialog
        wide
        title="Edit endpoint"
        submit="Save"
        onOpenChange={() => setEdited(endpoint)}
        onSubmit={(values) => update({ id: endpoint.id, ...changedFields(edited, readEndpoint(values)) })}
        trigger={
          <GatedButton permission="endpoints.manage">
            <Pencil />
            Edit
          </GatedButton>
        }
      >
        <EndpointFields endpoint={edited} />
      </FormDialog>
      {saved && needsReading(saved) && (
        <Dialog
          open
          onOpenChange={reset}
          title={saved.probe?.ok === false ? 'The URL was not changed' : 'Endpoint saved'}
        >
          <SavedNotes saved={saved} ifFailed={`Deliveries still go to ${saved.url}`} />
          <DialogActions close="Done" />
        </Dialog>
      )}
    </>
  );
}

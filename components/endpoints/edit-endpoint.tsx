'use client';

import { Pencil } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { toast } from 'sonner';
import { changedFields } from '@/components/ui/changed-fields';
import { mistyped } from '@/components/ui/field-error';
import { FormDialog } from '@/components/ui/form-dialog';
import type { FormValues } from '@/components/ui/form-values';
import { GatedButton } from '@/components/ui/gated-button';
import { useApiMutation } from '@/lib/client/hooks';
import type { Endpoint } from '@/lib/contracts/endpoints';
import { describeProbe } from './describe-probe';
import { EndpointFields } from './endpoint-fields';
import { readEndpoint } from './read-endpoint';

export function EditEndpoint({ endpoint }: { endpoint: Endpoint }): ReactNode {
  const [edited, setEdited] = useState(endpoint);
  const update = useApiMutation('updateEndpoint', { inline: true });

  async function save(values: FormValues): Promise<void> {
    const { probe } = await update.mutateAsync({
      id: endpoint.id,
      ...changedFields(edited, readEndpoint(values)),
    });
    if (probe && !probe.ok)
      throw mistyped('url', `The probe failed, so nothing was changed. ${describeProbe(probe)}`);
    toast.success('Endpoint saved');
  }

  return (
    <FormDialog
      wide
      title="Edit endpoint"
      submit="Save"
      onOpenChange={() => setEdited(endpoint)}
      onSubmit={save}
      trigger={
        <GatedButton permission="endpoints.manage">
          <Pencil />
          Edit
        </GatedButton>
      }
    >
      <EndpointFields endpoint={edited} />
    </FormDialog>
  );
}

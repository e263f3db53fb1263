'use client';

import { Plus } from 'lucide-react';
import { useRouter } from 'next/navigation';
import type { ReactNode } from 'react';
import { FormDialog } from '@/components/ui/form-dialog';
import { GatedButton } from '@/components/ui/gated-button';
import { useApiMutation } from '@/lib/client/hooks';
import { readSource, SourceFields } from './source-fields';

export function NewSource(): ReactNode {
  const router = useRouter();
  const create = useApiMutation('createSource', {
    inline: true,
    onSuccess: ({ id }) => router.push(`/sources/${id}`),
  });
  return (
    <FormDialog
      wide
      title="New source"
      description="You get a URL to give to the provider."
      submit="Create source"
      onSubmit={(values) => create.mutateAsync(readSource(values))}
      trigger={
        <GatedButton permission="sources.manage" variant="primary">
          <Plus />
          New source
        </GatedButton>
      }
    >
      <SourceFields />
    </FormDialog>
  );
}

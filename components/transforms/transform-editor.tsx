'use client';

import type { ReactNode } from 'react';
import { Button } from '@/components/ui/button';
import { Field } from '@/components/ui/field';
import { Form, FormError } from '@/components/ui/form';
import { FormDialog } from '@/components/ui/form-dialog';
import { GatedButton } from '@/components/ui/gated-button';
import { Textarea } from '@/components/ui/input';
import { useApiMutation } from '@/lib/client/hooks';
import type { Endpoint } from '@/lib/contracts/endpoints';

interface Props {
  endpoint: Endpoint;
  code: string;
  /** The code in use, if any. */
  saved: string | null;
  onChange: (draft: string | null) => void;
}

export function TransformEditor({
  endpoint: { id, transform_version },
  code,
  saved,
  onChange,
}: Props): ReactNode {
  const save = useApiMutation('updateEndpoint', {
    inline: true,
    success: (answer) => `Version ${answer.transform_version} is in use`,
  });
  const remove = useApiMutation('updateEndpoint', {
    inline: true,
    success: 'Transform removed',
    onSuccess: () => onChange(null),
  });
  return (
    <Form
      className="space-y-3"
      onSubmit={() => save.mutate({ id, transform: code })}
      error={save.error}
      busy={save.isPending}
    >
      <Field
        name="transform"
        label={saved === null ? 'No transform yet: the bytes go out as they came in' : 'Transform'}
        hint="JavaScript with no I/O. What it returns is sent as JSON, and is frozen at a delivery’s first attempt. Very large integers arrive as BigInt."
      >
        <Textarea
          required
          spellCheck={false}
          autoCapitalize="off"
          wrap="off"
          rows={Math.min(Math.max(code.split('\n').length + 1, 10), 28)}
          className="py-2.5 font-mono text-xs leading-5"
          value={code}
          onChange={(event) => onChange(event.target.value)}
        />
      </Field>
      <FormError />
      <div className="flex flex-wrap gap-2">
        <GatedButton
          type="submit"
          variant="primary"
          permission="endpoints.manage"
          blocked={code === saved && 'Nothing has changed'}
          busy={save.isPending}
        >
          Save as version {transform_version + 1}
        </GatedButton>
        {saved !== null && code !== saved && <Button onClick={() => onChange(null)}>Discard changes</Button>}
        {saved !== null && (
          <FormDialog
            danger
            title="Remove the transform?"
            description="New deliveries then carry the bytes as they came in. Its versions stay."
            submit="Remove"
            onSubmit={() => remove.mutateAsync({ id, transform: null })}
            trigger={
              <GatedButton permission="endpoints.manage" variant="ghost" className="ml-auto">
                Remove
              </GatedButton>
            }
          />
        )}
      </div>
    </Form>
  );
}

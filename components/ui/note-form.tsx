'use client';

import { type ReactNode, useState } from 'react';
import { useCan } from '@/components/data/member';
import { useSingleMutation } from '@/lib/client/use-single-mutation';
import { Field } from './field';
import { Form, FormError, SubmitButton } from './form';
import { GatedButton } from './gated-button';
import { Textarea } from './input';
import { MAX_LENGTH } from './max-length';

/** Without the role there is no field, so that nobody types what they cannot add. */
export function NoteForm({ onSubmit }: { onSubmit: (text: string) => Promise<unknown> }): ReactNode {
  const [text, setText] = useState('');
  const add = useSingleMutation({
    mutationFn: (note: string) => onSubmit(note),
    onSuccess: () => setText(''),
  });
  if (!useCan('recovery.operate')) return <GatedButton permission="recovery.operate">Add note</GatedButton>;
  return (
    <Form className="space-y-2" onSubmit={() => add.mutate(text)} error={add.error} busy={add.isPending}>
      <Field
        name="text"
        label="Note"
        hint="It can never be changed or removed, so leave out payloads and personal data."
      >
        <Textarea
          required
          rows={2}
          maxLength={MAX_LENGTH.reason}
          spellCheck
          value={text}
          onChange={(event) => setText(event.target.value)}
        />
      </Field>
      <FormError />
      <SubmitButton variant="secondary">Add note</SubmitButton>
    </Form>
  );
}

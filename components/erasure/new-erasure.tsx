'use client';

import { Eraser } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { Button } from '@/components/ui/button';
import { Callout } from '@/components/ui/callout';
import { Definition } from '@/components/ui/definitions';
import { Dialog, DialogActions } from '@/components/ui/dialog';
import { Field } from '@/components/ui/field';
import { Form, FormError, SubmitButton } from '@/components/ui/form';
import { plural } from '@/components/ui/format';
import { GatedButton } from '@/components/ui/gated-button';
import { Input } from '@/components/ui/input';
import { useApiMutation } from '@/lib/client/hooks';
import { describeSubject } from './describe-erasure';
import { ErasureTally } from './erasure-tally';
import { SubjectForm } from './subject-form';

function Steps({ onStarted }: { onStarted: (id: string) => void }): ReactNode {
  const [isPreviewed, setPreviewed] = useState(false);
  const preview = useApiMutation('previewErasure', { inline: true, onSuccess: () => setPreviewed(true) });
  const start = useApiMutation('startErasure', { inline: true, onSuccess: ({ id }) => onStarted(id) });
  if (!isPreviewed || !preview.isSuccess) return <SubjectForm preview={preview} />;

  const { data, variables: subject } = preview;
  return (
    <Form
      error={start.error}
      busy={start.isPending}
      onSubmit={(values) => start.mutate({ ...subject, reference: values.text('reference') })}
    >
      <ErasureTally tally={data}>
        <Definition term="Erasing">
          {describeSubject(subject)}
          {subject.value && `: ${subject.value}`}
        </Definition>
      </ErasureTally>
      {data.estimated && (
        <Callout>These figures are estimated from a sample. The receipt counts exactly.</Callout>
      )}
      {!data.estimated && data.events === 0 && data.held.length === 0 && (
        <Callout tone="warn" title="No event matches">
          Check the tenant, the spelling and the letter case. Going on gives a receipt that says so.
        </Callout>
      )}
      <Field
        name="reference"
        label="Reference"
        hint="Why, such as the request’s ticket. It goes into the audit trail and the receipt."
      >
        <Input required autoFocus maxLength={2000} />
      </Field>
      <FormError />
      <DialogActions>
        <Button onClick={() => setPreviewed(false)}>Back</Button>
        <SubmitButton variant="danger">
          Erase {data.estimated && 'about '}
          {plural(data.events, 'event')}
        </SubmitButton>
      </DialogActions>
    </Form>
  );
}

export function NewErasure({ onStarted }: { onStarted: (id: string) => void }): ReactNode {
  const [open, setOpen] = useState(false);
  return (
    <Dialog
      title="Erase data"
      description="Payloads, responses and keys go for good. Records and hashes stay."
      open={open}
      onOpenChange={setOpen}
      trigger={
        <GatedButton permission="policy.manage" variant="primary">
          <Eraser />
          New erasure
        </GatedButton>
      }
    >
      <Steps
        onStarted={(id) => {
          setOpen(false);
          onStarted(id);
        }}
      />
    </Dialog>
  );
}
